# shellcheck shell=bash
# What ./run, ./check and .ci/run share. Source it from the top of the checkout.

# install_packages PURPOSE... installs whatever is missing of the packages that .ci/packages.txt lists for them.
install_packages() {
  command -v dpkg-query >/dev/null || return 0 # Not Debian: CMake names any library that it cannot find.
  local purpose names wanted=() missing=() as_root=()
  while read -r purpose names; do
    if [[ " $* " == *" $purpose "* ]]; then read -ra wanted <<<"${wanted[*]} $names"; fi
  done <.ci/packages.txt
  mapfile -t missing < <(printf '%s\n' "${wanted[@]}" | grep -Fxvf <(
    dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null | sed -n 's/^installed //p'
  ))
  ((${#missing[@]})) || return 0
  echo "Installing Debian packages: ${missing[*]}"
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "That needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}"
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# install_python_tools makes build/venv: the system's Python, with .ci/requirements.txt on top.
install_python_tools() {
  cmp -s .ci/requirements.txt build/venv/requirements.txt && return 0
  "$(PATH=/usr/bin:$PATH command -v python3)" -m venv --clear --system-site-packages build/venv
  build/venv/bin/pip install --quiet --disable-pip-version-check --requirement .ci/requirements.txt
  cp .ci/requirements.txt build/venv
}
