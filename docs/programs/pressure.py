"""Sweeps the pressure of hard disks against their density, and plots it beside Henderson's formula."""

import carom
import matplotlib.pyplot as plt
import numpy as np

COUNT, TEMPERATURE = 1000, 1.0
fractions = np.linspace(0.1, 0.6, 6)
measured, errors = [], []
for fraction in fractions:
    area = COUNT * np.pi * 0.5**2 / fraction
    world = carom.World(size=(area**0.5, area**0.5), periodic=(True, True))
    world.add(carom.Fill(count=COUNT, temperature=TEMPERATURE))
    world.advance(10)  # The lattice melts.
    pressure = carom.measure_pressure(world, 40)
    ideal = COUNT * TEMPERATURE / area
    measured.append(pressure.mean / ideal)
    errors.append(pressure.error / ideal)
    print(f"{fraction:.1f} {measured[-1]:.3f} {errors[-1]:.3f}")

fine = np.linspace(0, 0.62)
plt.plot(fine, (1 + fine**2 / 8) / (1 - fine) ** 2, label="Henderson")
plt.errorbar(fractions, measured, errors, fmt="o", label="Carom")
plt.xlabel("area fraction")
plt.ylabel("P A / N kT")
plt.legend()
plt.savefig("pressure.png")
