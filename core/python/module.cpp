// carom._engine: the library in plain tuples, dicts and arrays. The package around it is what users see.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "convert.hpp"
#include "frames/sampler.hpp"
#include "model/validation.hpp"
#include "outputs.hpp"
#include "page_recorder.hpp"
#include "shared_world.hpp"

namespace carom::python {
namespace {

using Pair = std::pair<double, double>;

Vec2 vec(Pair pair) { return {pair.first, pair.second}; }
Pair pair_of(Vec2 vector) { return {vector.x, vector.y}; }

template <class Result, class... Arguments>
auto method(Result (World::*member)(Arguments...)) {
  return [member](SharedWorld& self, Arguments... arguments) {
    return self.use([&](World& world) { return (world.*member)(arguments...); });
  };
}

template <class Result, class... Arguments>
auto method(Result (World::*member)(Arguments...) const) {
  return [member](SharedWorld& self, Arguments... arguments) {
    return self.use([&](World& world) { return (world.*member)(arguments...); });
  };
}

auto vector_method(void (World::*member)(BodyId, Vec2)) {
  return [member](SharedWorld& self, BodyId id, Pair value) {
    self.use([&](World& world) { (world.*member)(id, vec(value)); });
  };
}

template <class Number, class Value>
auto array_method(std::span<const Value> (World::*member)() const) {
  return [member](SharedWorld& self) {
    return array_of<Number>(self.use([&](World& world) {
      const std::span<const Value> values = (world.*member)();
      return std::vector<Value>(values.begin(), values.end());
    }));
  };
}

std::pair<int, int> range_of(BodyRange ids) { return {ids.first, ids.first + ids.count}; }

template <class Definition>
int add(SharedWorld& self, const nb::dict& keys) {
  const auto definition = definition_from<Definition>(keys);
  return static_cast<int>(self.use([&](World& world) { return world.add(definition); }));
}

template <class Definition>
std::optional<BodyId> add_body(SharedWorld& self, const nb::dict& keys, OnOverlap overlap) {
  const auto definition = definition_from<Definition>(keys);
  return self.use([&](World& world) { return world.add(definition, overlap); });
}

template <class Definition>
std::vector<Definition> definitions_from(const std::vector<nb::dict>& tables) {
  std::vector<Definition> definitions(tables.size());
  std::ranges::transform(tables, definitions.begin(), definition_from<Definition>);
  return definitions;
}

std::pair<int, int> add_fill(SharedWorld& self, const nb::dict& keys) {
  const auto fill = definition_from<Fill>(keys);
  return range_of(self.use([&](World& world) { return world.add(fill); }));
}

std::vector<std::pair<int, int>> add_fills(SharedWorld& self, const std::vector<nb::dict>& tables) {
  const std::vector<Fill> fills = definitions_from<Fill>(tables);
  std::vector<std::pair<int, int>> ranges(fills.size());
  std::ranges::transform(self.use([&](World& world) { return world.add(fills); }), ranges.begin(), range_of);
  return ranges;
}

std::pair<int, int> add_ball_list(SharedWorld& self, const std::vector<nb::dict>& tables, OnOverlap overlap) {
  const std::vector<Ball> balls = definitions_from<Ball>(tables);
  return range_of(self.use([&](World& world) { return world.add(balls, overlap); }));
}

std::pair<int, int> add_balls(SharedWorld& self, const nb::dict& common, const Pairs& positions,
                              const Pairs& velocities, const nb::dict& columns, OnOverlap overlap) {
  const std::vector<Ball> balls = balls_from(definition_from<Ball>(common), positions, velocities, columns);
  return range_of(self.use([&](World& world) { return world.add(balls, overlap); }));
}

void set_color(SharedWorld& self, BodyId id, const nb::dict& keys) {
  const std::optional<Color> color = definition_from<Fill>(keys).color;
  self.use([&](World& world) { world.set_color(id, color); });
}

nb::object cast(SharedWorld& self, Pair origin, Pair direction, double radius, double max_distance) {
  const auto hit =
      self.use([&](World& world) { return world.cast(vec(origin), vec(direction), radius, max_distance); });
  if (!hit) return nb::none();
  const auto number = [](const auto& id) { return id ? std::make_optional(static_cast<int>(*id)) : std::nullopt; };
  return nb::make_tuple(hit->body, number(hit->fixture), number(hit->side), hit->distance, pair_of(hit->point),
                        pair_of(hit->normal));
}

nb::dict settings(SharedWorld& self) {
  const WorldSettings all = self.use([](World& world) { return world.settings(); });
  nb::dict keys = dict_of(all);
  keys["threads"] = all.threads;
  return keys;
}

nb::tuple tuple_of(LoadedScene scene) {
  return nb::make_tuple(nb::cast(new SharedWorld(std::move(scene.world)), nb::rv_policy::take_ownership), scene.until,
                        scene.measure_from, scene.warnings);
}

void set_velocities(SharedWorld& self, const Pairs& rows) {
  std::vector<Vec2> velocities(rows.shape(0));
  for (std::size_t row = 0; row < velocities.size(); ++row) velocities[row] = {rows(row, 0), rows(row, 1)};
  self.use([&](World& world) { world.set_velocities(velocities); });
}

nb::tuple body(SharedWorld& self, BodyId id) {
  const BodyInfo info = self.use([&](World& world) { return world.body(id); });
  const auto size = info.size ? std::optional(pair_of(*info.size)) : std::nullopt;
  return nb::make_tuple(pair_of(info.position), pair_of(info.velocity), info.spin, info.radius, size, info.mass,
                        info.name, info.color);
}

/// Adds a row's a, b, fixture, side, point and normal.
void add_parties(std::vector<double>& numbers, const auto& row) {
  const auto number = [](const auto& id) { return id ? static_cast<double>(static_cast<int>(*id)) : -1.0; };
  numbers.insert(numbers.end(), {static_cast<double>(row.a), number(row.b), number(row.fixture), number(row.side),
                                 row.point.x, row.point.y, row.normal.x, row.normal.y});
}

/// Eleven numbers for each: those, the impulse and the time.
nb::object collisions(SharedWorld& self) {
  return array_of<double>(self.use([](World& world) {
    std::vector<double> numbers;
    for (const Collision& hit : world.collisions()) {
      add_parties(numbers, hit);
      numbers.insert(numbers.end(), {hit.impulse.x, hit.impulse.y, hit.time});
    }
    return numbers;
  }));
}

/// Ten for each, with the force.
nb::object contacts(SharedWorld& self) {
  return array_of<double>(self.use([](World& world) {
    std::vector<double> numbers;
    for (const ContactInfo& contact : world.contacts()) {
      add_parties(numbers, contact);
      numbers.insert(numbers.end(), {contact.force.x, contact.force.y});
    }
    return numbers;
  }));
}

/// Nine numbers for each, in the order of SensorEvent's fields.
nb::object sensor_events(SharedWorld& self) {
  return array_of<double>(self.use([](World& world) {
    std::vector<double> numbers;
    for (const SensorEvent& event : world.sensor_events()) {
      numbers.insert(numbers.end(), {event.time, static_cast<double>(event.sensor), static_cast<double>(event.body),
                                     event.entered ? 1.0 : 0.0, event.removed ? 1.0 : 0.0, event.position.x,
                                     event.position.y, event.velocity.x, event.velocity.y});
    }
    return numbers;
  }));
}

void set_thermostat(SharedWorld& self, const std::optional<nb::dict>& keys) {
  const auto thermostat = keys ? std::optional(definition_from<Thermostat>(*keys)) : std::nullopt;
  self.use([&](World& world) { world.set_thermostat(thermostat); });
}

nb::dict counts_of(const Summary& summary) {
  nb::dict counts;
  for (const SensorCount& count : summary.sensors) {
    nb::dict one;
    one["entered"] = count.entered;
    one["left"] = count.left;
    counts[nb::cast(count.name)] = one;
  }
  return counts;
}

nb::tuple summary(SharedWorld& self) {
  const Summary all = self.use([](World& world) { return summarize(world); });
  return nb::make_tuple(all.time, all.solver == SolverKind::contact ? "contact" : "exact", all.balls, all.collisions(),
                        all.pair_collisions, all.wall_collisions, all.guarded_collisions, all.kinetic_energy,
                        all.potential_energy, pair_of(all.momentum), all.temperature, all.max_overlap, all.escaped,
                        all.state_hash, all.work, all.area_fraction, counts_of(all));
}

/// The viewer's page of what a copy of the world does next, and a notice if frames were left out.
std::pair<std::string, std::string> page_of(World world, double duration, std::optional<double> frame_every,
                                            double megabytes) {
  constexpr double kMostFrames = 1e7;
  validate_time("duration", duration, 0);
  if (frame_every && !(*frame_every > 0 && duration / *frame_every <= kMostFrames)) {
    throw InputError("frame_every must be positive, and give at most 1e7 frames");
  }
  if (!(megabytes > 0 && megabytes <= viz::Page::kMostMegabytes))
    throw InputError("megabytes must be above 0 and at most 500");
  WorldState::of(world).poll = std::make_unique<SignalPoll>();
  world.record_collisions(false);
  const double start = world.time();
  const Engine& engine = Engine::of(world);
  const double interval = frame_every ? *frame_every : frames::default_frame_interval(engine, duration);
  const SampleClock clock({.interval = interval, .origin = start}, start, start + duration);
  viz::PageRecorder recorder("Carom", engine, clock, {megabytes});
  WorldState::of(world).advance_to(start + duration, {&recorder});
  return {recorder.page().text(), recorder.page().thinning_notice()};
}

void bind_changes(nb::class_<SharedWorld>& type) {
  type.def("add_ball", add_body<Ball>)
      .def("add_ball_list", add_ball_list)
      .def("add_balls", add_balls)
      .def("add_fill", add_fill)
      .def("add_fills", add_fills)
      .def("add_block", add_body<Block>)
      .def("add_wall", add<Wall>)
      .def("add_peg", add<Peg>)
      .def("add_ring", add<Ring>)
      .def("add_source", add<Source>)
      .def("add_sensor", add<Sensor>)
      .def("set_thermostat", set_thermostat, nb::arg("keys").none())
      .def("remove", [](SharedWorld& self,
                        const std::vector<BodyId>& ids) { self.use([&](World& world) { world.remove(ids); }); })
      .def("set_motion",
           [](SharedWorld& self, int id, const nb::dict& keys) {
             const auto motion = definition_from<FixtureMotion>(keys);
             self.use([&](World& world) { world.set_motion(FixtureId{id}, motion); });
           })
      .def("remove_fixture",
           [](SharedWorld& self, int id) { self.use([&](World& world) { world.remove(FixtureId{id}); }); })
      .def("remove_source",
           [](SharedWorld& self, int id) { self.use([&](World& world) { world.remove(SourceId{id}); }); })
      .def("remove_sensor",
           [](SharedWorld& self, int id) { self.use([&](World& world) { world.remove(SensorId{id}); }); })
      .def("set_velocity", vector_method(&World::set_velocity))
      .def("set_velocities", set_velocities)
      .def("apply_impulse", vector_method(&World::apply_impulse))
      .def("set_position",
           [](SharedWorld& self, BodyId id, Pair position, OnOverlap overlap) {
             return self.use([&](World& world) { return world.set_position(id, vec(position), overlap); });
           })
      .def("set_radius", method(&World::set_radius))
      .def("set_spin", method(&World::set_spin))
      .def("set_mass", method(&World::set_mass))
      .def("set_color", set_color)
      .def("set_gravity",
           [](SharedWorld& self, Pair gravity) { self.use([&](World& world) { world.set_gravity(vec(gravity)); }); })
      .def("grab", [](SharedWorld& self, BodyId id, Pair point,
                      double max_force) { self.use([&](World& world) { world.grab(id, vec(point), max_force); }); })
      .def("release", method(&World::release))
      .def("advance", method(&World::advance))
      .def("advance_to", method(&World::advance_to))
      .def("record_collisions", method(&World::record_collisions))
      .def("measure_pressure", [](SharedWorld& self, double duration) {
        const Pressure pressure = self.use([&](World& world) { return measure_pressure(world, duration); });
        const auto& [x, y] = pressure.stress;
        return nb::make_tuple(pressure.mean, pressure.error, std::pair(Pair{x[0], x[1]}, Pair{y[0], y[1]}));
      });
}

void bind_looks(nb::class_<SharedWorld>& type) {
  type.def("time", method(&World::time))
      .def("body_count", method(&World::body_count))
      .def("contains", method(&World::contains))
      .def("body", body)
      .def("body_at", [](SharedWorld& self,
                         Pair point) { return self.use([&](World& world) { return world.body_at(vec(point)); }); })
      .def("bodies_in",
           [](SharedWorld& self, Pair low, Pair high) {
             return array_of<BodyId>(self.use([&](World& world) { return world.bodies_in({vec(low), vec(high)}); }));
           })
      .def("cast", cast)
      .def("settings", settings)
      .def("collisions", collisions)
      .def("contacts", contacts)
      .def("sensor_events", sensor_events)
      .def("records_collisions",
           [](SharedWorld& self) { return self.use([](World& world) { return WorldState::of(world).records; }); })
      .def("unwrapped_positions",
           [](SharedWorld& self) { return array_of<double>(method(&World::unwrapped_positions)(self)); })
      .def("save", method(&World::save))
      .def("to_bytes",
           [](SharedWorld& self) {
             const std::string bytes = method(&World::to_bytes)(self);
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("ids", array_method<BodyId>(&World::ids))
      .def("positions", array_method<double>(&World::positions))
      .def("velocities", array_method<double>(&World::velocities))
      .def("spins", array_method<double>(&World::spins))
      .def("radii", array_method<double>(&World::radii))
      .def("masses", array_method<double>(&World::masses))
      .def("summarize", summary)
      .def("copy", [](SharedWorld& self) { return new SharedWorld(self.use([](World& world) { return world; })); })
      .def(
          "page",
          [](SharedWorld& self, double duration, std::optional<double> frame_every, double megabytes) {
            return self.use([&](World& world) { return page_of(world, duration, frame_every, megabytes); });
          },
          nb::arg("duration"), nb::arg("frame_every").none(), nb::arg("megabytes"));
}

void bind(nb::module_& module) {
  module.attr("__version__") = CAROM_VERSION;
  const nb::exception<Error> error(module, "Error", PyExc_RuntimeError);
  const nb::exception<InputError> input(module, "InputError", nb::make_tuple(error, nb::handle(PyExc_ValueError)));
  const nb::exception<MotionError> motion(module, "MotionError", error);
  const nb::exception<OutputError> output(module, "OutputError", nb::make_tuple(error, nb::handle(PyExc_OSError)));
  nb::enum_<OnOverlap>(module, "OnOverlap")
      .value("refuse", OnOverlap::refuse)
      .value("push", OnOverlap::push)
      .value("skip", OnOverlap::skip);

  nb::set_leak_warnings(false);  // A daemon thread keeps its world to the end.
  nb::module_::import_("os").attr("register_at_fork")(
      nb::arg("before") = nb::cpp_function(SharedWorld::before_fork),
      nb::arg("after_in_child") = nb::cpp_function(SharedWorld::in_child));

  nb::class_<SharedWorld> type(module, "World");
  bind_changes(type);
  bind_looks(type);
  bind_outputs(module);
  module.def("create", [](const nb::dict& world, const nb::dict& run, int threads) {
    auto settings = definition_from<WorldSettings>(world);
    read_dict(run, [&](TableReader& table) {
      table.read_keys(settings, Home::run);
      table.read_keys(settings, Home::top);
    });
    settings.threads = threads;
    return new SharedWorld(World(settings));
  });
  module.def("load", [](const std::string& name, const std::vector<std::string>& set, int threads) {
    return tuple_of([&] {
      const WithoutGil released;
      return load(name, {set, threads});
    }());
  });
  module.def("load_bytes", [](const nb::bytes& saved, const std::vector<std::string>& set, int threads) {
    return tuple_of([&, bytes = std::string_view(saved.c_str(), saved.size())] {
      const WithoutGil released;
      return load_bytes(bytes, {set, threads});
    }());
  });
}

}  // namespace
}  // namespace carom::python

NB_MODULE(_engine, module) { carom::python::bind(module); }  // NOLINT(performance-unnecessary-value-param)
