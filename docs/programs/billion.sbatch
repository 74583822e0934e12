#!/usr/bin/env bash
# A billion hard disks near melting, a day at a time: submit it again to go on. docs/clusters.md works out its cost.
#SBATCH --job-name=carom
#SBATCH --nodes=16
#SBATCH --ntasks-per-node=64
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=512M
#SBATCH --time=24:00:00
# Every rank gets SIGTERM half an hour before the end, and the run stops with a checkpoint.
#SBATCH --signal=TERM@1800
set -euo pipefail

options=(--threads "$SLURM_CPUS_PER_TASK" --until 1e5 --series series.csv --psi6 psi6.csv --sample-every 100
  --checkpoint run.ckpt --checkpoint-minutes 120 --json)

if [[ -e run.ckpt ]]; then
  srun --mpi=pmix carom-mpi resume run.ckpt "${options[@]}"
else
  srun --mpi=pmix carom-mpi run gas --set fill.0.count=1e9 --set fill.0.area_fraction=0.7 \
    --set 'world.periodic=[true, true]' "${options[@]}"
fi
