#include "outputs.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "convert.hpp"
#include "shared_world.hpp"

namespace carom::python {
namespace {

/// A recorder that Python's threads take turns with.
struct SharedRecorder {
  Recorder recorder;
  std::mutex mutex;
};

template <class Value>
void read_option(const nb::dict& options, const char* name, Value& value) {
  if (options[name].is_none() || nb::try_cast(options[name], value)) return;
  throw InputError(std::string(name) + " cannot be " + nb::repr(options[name]).c_str());
}

SharedRecorder* open_recorder(const std::string& path, const nb::dict& options) {
  FilmStyle style;
  std::optional<std::array<double, 4>> corners;
  read_option(options, "width", style.width);
  read_option(options, "height", style.height);
  read_option(options, "region", corners);
  read_option(options, "color", style.color);
  read_option(options, "theme", style.theme);
  read_option(options, "arrows", style.arrows);
  read_option(options, "names", style.names);
  read_option(options, "scale", style.scale);
  read_option(options, "clock", style.clock);
  read_option(options, "force_chains", style.force_chains);
  read_option(options, "fps", style.fps);
  read_option(options, "speed", style.speed);
  if (corners) style.region = {{(*corners)[0], (*corners)[1]}, {(*corners)[2], (*corners)[3]}};
  return new SharedRecorder{Recorder(path, style)};
}

nb::tuple measure_world(SharedWorld& self, double duration, const nb::dict& keywords) {
  MeasureOptions options;
  read_option(keywords, "tables", options.tables);
  read_option(keywords, "sample_every", options.sample_every);
  read_option(keywords, "samples_per_decade", options.samples_per_decade);
  read_option(keywords, "measure_from", options.measure_from);
  read_option(keywords, "side_forces", options.side_forces);
  read_option(keywords, "rdf_range", options.rdf_range);
  read_option(keywords, "bins", options.bins);
  read_option(keywords, "grid", options.grid);
  Measurements all = self.use([&](World& world) { return measure(world, duration, options); });

  nb::object pressure = nb::none();
  if (all.pressure) {
    const auto& [x, y] = all.pressure->stress;
    pressure = nb::make_tuple(all.pressure->mean, all.pressure->error, nb::make_tuple(object_of(x), object_of(y)));
  }
  nb::dict forces;
  for (const auto& [name, force] : all.forces) forces[nb::cast(name)] = object_of(force);
  nb::dict tables;
  for (auto& [name, table] : all.tables) {
    nb::list columns;
    for (std::vector<double>& column : table.columns) columns.append(array_of<double>(std::move(column)));
    tables[nb::cast(name)] = nb::make_tuple(table.titles, columns, table.csv);
  }
  return nb::make_tuple(pressure, all.collision_rate, forces, tables);
}

}  // namespace

void bind_outputs(nb::module_& module) {
  nb::class_<SharedRecorder>(module, "Recorder")
      .def("frame",
           [](SharedRecorder& self, SharedWorld& shared) {
             shared.use([&](World& world) {
               const std::lock_guard lock(self.mutex);
               self.recorder.frame(world);
             });
           })
      .def("close", [](SharedRecorder& self) {
        const WithoutGil released;
        const std::lock_guard lock(self.mutex);
        return self.recorder.close();
      });
  module.def("open_recorder", open_recorder);
  module.def("measure", measure_world);
}

}  // namespace carom::python
