#pragma once

#include <nanobind/nanobind.h>

namespace carom::python {

/// Adds the recorder and measure() to a module that has the world.
void bind_outputs(nanobind::module_& module);

}  // namespace carom::python
