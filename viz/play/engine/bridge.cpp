// What the worker calls. No exception leaves it: an error is returned as its message.
#include <emscripten/bind.h>
#include <fmt/format.h>

#include <set>

#include <carom/summary.hpp>

#include "base/stopwatch.hpp"
#include "collision/overlap.hpp"
#include "frames/sampler.hpp"
#include "scene/controls.hpp"
#include "values.hpp"
#include "world/world_state.hpp"

namespace carom::play {
namespace {

/// The message of the Error that a call throws, or none.
template <class Call>
std::string refusal_of(const Call& call) {
  try {
    call();
    return "";
  } catch (const Error& error) {
    return error.what();
  } catch (const std::bad_alloc&) {
    return "the scene needs more memory than a page may use";
  }
}

/// Ends an advance after the window in which `is_over` first holds. The world is then whole, at the time reached.
class Stopper : public Observer {
 public:
  struct Stop {};

  explicit Stopper(std::function<bool()> is_over) : is_over_(std::move(is_over)) {}
  void after_window(const Engine& /*engine*/) override {
    if (is_over_()) throw Stop{};
  }

 private:
  std::function<bool()> is_over_;
};

class Simulation {
 public:
  Simulation(World world, std::string title) : world_(std::move(world)), sampler_(std::move(title)) {}

  [[nodiscard]] Simulation copy() const { return *this; }
  [[nodiscard]] double time() const { return world_.time(); }
  [[nodiscard]] double body_count() const { return static_cast<double>(world_.body_count()); }
  [[nodiscard]] std::string hash() const { return fmt::format("{:016x}", summarize(world_).state_hash); }

  std::string advance(double time, double seconds) {
    const Stopwatch watch;
    const std::string refusal = advance_while(time, [&] { return watch.seconds() < seconds; });
    return engine().is_at_until_pressure() ? "The pressure has reached until_pressure, so the run ends here." : refusal;
  }

  /// Stops soon after the first hit of a body or, for an id of -1, of any. Returns all the hits of that instant.
  val advance_to_hit(double time, BodyId id, double seconds) {
    const Stopwatch watch;
    // The contact solver may report again what it has done since its last whole step.
    const auto is_wanted = [id, from = world_.time()](const Collision& hit) {
      return hit.time >= from && (id < 0 || hit.a == id || hit.b == id);
    };
    const auto first_hit = [&] { return std::ranges::find_if(world_.collisions(), is_wanted); };
    world_.record_collisions();
    advance_while(time, [&] { return watch.seconds() < seconds && first_hit() == world_.collisions().end(); });
    if (first_hit() == world_.collisions().end()) return val::null();

    const double instant = first_hit()->time;
    std::set<BodyId> ids;
    for (const Collision& hit : world_.collisions()) {
      if (hit.time == instant) ids.insert({hit.a, hit.b.value_or(hit.a)});
    }
    return object({{"time", val(instant)},
                   {"after", val(std::nextafter(instant, kInfinity))},
                   {"ids", list_of(ids, std::identity{})}});
  }

  std::string push(const val& id_list, const val& impulse_list) {
    const auto ids = emscripten::convertJSArrayToNumberVector<BodyId>(id_list);
    const auto impulses = emscripten::convertJSArrayToNumberVector<double>(impulse_list);
    return refusal_of([&] {
      for (std::size_t at = 0; at < ids.size(); ++at) {
        world_.apply_impulse(ids[at], {impulses.at(2 * at), impulses.at(2 * at + 1)});
      }
    });
  }

  std::string remove(BodyId id) {
    return refusal_of([&] { world_.remove(id); });
  }

  /// The table of the nearest one within reach, as --set names it, or none.
  [[nodiscard]] std::string fixture_at(double x, double y, double reach) const {
    const Model& model = engine().model();
    const Species probe{.radius = reach};
    double nearest = kInfinity;
    std::string table;
    visit_fixed_contacts(model, {probe, model.box.wrapped({x, y})}, 0, [&](Party party, const Contact& contact) {
      if (is_side(party) || contact.gap >= nearest) return;
      nearest = contact.gap;
      const Fixture& fixture = model.fixtures.fixture_of(party);
      table = fmt::format("{}.{}", fixture.kind(), fixture.number);
    });
    return table;
  }

  val totals() { return totals_value(sample()); }

  [[nodiscard]] val chains() const {
    frames::Frame frame;
    frames::Sampler("", true).sample(engine(), frame);
    return chains_value(frame.chains.value());
  }

  val state() {
    static std::shared_ptr<const frames::Setting> sent;
    const frames::Frame& frame = sample();
    val state = state_value(frame);
    if (engine().solver_kind() == SolverKind::contact) state.set("chains", chains_value({}));
    state.set("sensors", list_of(engine().sensor_counts(), sensor_value));
    state.set("canBeStart", can_be_start(*frame.setting));
    state.set("isAtPressure", engine().is_at_until_pressure());
    if (frame.setting != sent) state.set("setting", setting_value(*frame.setting));
    sent = frame.setting;
    return state;
  }

 private:
  [[nodiscard]] const Engine& engine() const { return Engine::of(world_); }

  /// Bodies that lie on each other overlap, which no start may, and drives go by the clock.
  [[nodiscard]] bool can_be_start(const frames::Setting& setting) const {
    return engine().solver_kind() == SolverKind::exact && !setting.moves && !setting.varies &&
           engine().settings().shear_rate == 0;
  }

  std::string advance_while(double time, const std::function<bool()>& goes_on) {
    if (engine().is_at_until_pressure()) return "";
    WorldState::of(world_).poll = std::make_unique<Stopper>([&] { return !goes_on(); });
    std::string refusal;
    try {
      refusal = refusal_of([&] { world_.advance_to(time); });
    } catch (const Stopper::Stop&) {  // NOLINT(bugprone-empty-catch): the caller sees it in the time.
    }
    WorldState::of(world_).poll = nullptr;
    return refusal;
  }

  /// Valid until the next sample of any world, so that copies hold no frames.
  const frames::Frame& sample() {
    static frames::Frame frame;
    sampler_.sample(engine(), frame);
    return frame;
  }

  World world_;
  frames::Sampler sampler_;
};

template <class Call>
val result_of(const Call& call) {
  val result;
  const std::string refusal = refusal_of([&] { result = call(); });
  return refusal.empty() ? result : object({{"error", val(refusal)}});
}

val outline(const std::string& name, const std::string& text) {
  return result_of([&] { return outline_value(parse_document({name, text}, {})); });
}

val control_value(const Control& control) {
  return object({{"key", val(control.key)},
                 {"low", val(control.range.x)},
                 {"high", val(control.range.y)},
                 {"label", val(control.label)}});
}

val load(const std::string& name, const std::string& text) {
  return result_of([&] {
    const SceneSource source{name, text};
    Scene scene = load_scene(source);
    const std::vector<Control> controls = checked_controls(source);
    const std::string title = name.ends_with(".toml") ? name.substr(0, name.rfind('.')) : name;
    return object({{"until", scene.run.until ? val(*scene.run.until) : val::undefined()},
                   {"fillEnds", list_of(scene.fills, [](BodyRange ids) { return ids.first + ids.count; })},
                   {"controls", list_of(controls, control_value)},
                   {"warnings", list_of(scene.warnings, std::identity{})},
                   {"simulation", val(Simulation(WorldState::world_of(std::move(scene.engine)), title))}});
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(carom) {
  emscripten::class_<Simulation>("Simulation")
      .function("copy", &Simulation::copy)
      .function("time", &Simulation::time)
      .function("bodyCount", &Simulation::body_count)
      .function("hash", &Simulation::hash)
      .function("advance", &Simulation::advance)
      .function("advanceToHit", &Simulation::advance_to_hit)
      .function("push", &Simulation::push)
      .function("remove", &Simulation::remove)
      .function("fixtureAt", &Simulation::fixture_at)
      .function("chains", &Simulation::chains)
      .function("totals", &Simulation::totals)
      .function("state", &Simulation::state);
  emscripten::function("outline", &outline);
  emscripten::function("load", &load);
}

}  // namespace carom::play
