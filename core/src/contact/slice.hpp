// A slice of time: one list of the pairs that may touch, and the motion on that list.
//
// Every body follows a parabola. Lasting contacts give new forces at each sub-step, all at once. Between sub-steps,
// events are taken one at a time and in order: hits, new forces for the few contacts that need shorter steps, and new
// sweeps for bodies that leave theirs. So a slice can pause at any time, and go on as if it had not.
#pragma once

#include <map>
#include <queue>

#include "batch/rolling_batch.hpp"
#include "collision/impulse.hpp"
#include "collision/pursuit.hpp"
#include "collision/sensing.hpp"
#include "collision/solver.hpp"
#include "colouring/greedy_colours.hpp"
#include "contact/links.hpp"
#include "contact/sleepers.hpp"
#include "contact/tiling.hpp"
#include "model/halt.hpp"
#include "narrowphase/filter.hpp"

namespace carom::contact {

/// All that decides the future, between two slices.
struct State {
  Settings settings;
  Progress progress;
  std::vector<Body> bodies;  ///< Those that are awake, unless a slice has them. Their order is part of the state.
  ContactCache cache = ContactCache(2);
  Sleepers sleepers;
  std::optional<bool> has_rolling;  ///< Model::has_rolling_friction(), which is slow. Unset by every edit.
  std::map<Party, Steering> steerings;

  /// Wakes the island of a body, if it is asleep.
  void wake(const Model& model, Party id);
};

/// What has happened and is yet to be passed on.
struct Report {
  bool wants_events = false;
  bool wants_pairs = true;
  bool wants_paths = false;
  std::vector<EventRecord> events;
  std::vector<Waypoint> waypoints;
  std::vector<SensorEvent> sensor_events;
};

/// What a slice works on. It takes the bodies, and leaves the rest of the state as it is until finish(). So that,
/// with Slice::bodies_as_found(), serves as a checkpoint.
struct Context {
  const Model& model;
  State& state;
  Report& report;
  Statistics& statistics;
};

/// A body that is pinched by one more than this many times as heavy is given more inertia; see pinch.cpp.
inline constexpr double kMostMassRatio = 0x1p15;

/// Times count from the start of the slice.
class Slice {
 public:
  enum class Outcome : std::uint8_t { paused, busy, ended };

  /// There must be bodies that are awake. Throws Halt, and leaves them in the state, if their motion has no
  /// continuation.
  void begin(Context& context);
  /// Takes all that happens before `until`, unless the slice ends first, or it has worked for a while.
  Outcome advance(Context& context, double until);
  /// Ends the slice at a time from now() to where it has paused. Throws Halt, afterwards, if the motion ends there.
  void finish(Context& context, double time);

  [[nodiscard]] double now() const { return now_; }
  /// These take a time from now() to where the slice has paused.
  [[nodiscard]] BodyState state_at(std::uint32_t place, double time) const;
  void book(const Model& model, double time, Books& books) const;
  void trace_all(Context& context, double time);
  /// Reports what the sensors have seen up to then.
  void follow_watched(Context& context, double time);
  /// Visits the place of each body that may touch a box of the world, and perhaps of others; some twice.
  void visit_near(const Model& model, const Bounds& box, double time,
                  const std::function<void(std::uint32_t)>& visit) const;
  [[nodiscard]] std::span<const Body> bodies() const { return bodies_; }
  [[nodiscard]] std::vector<Body> bodies_as_found() const;
  /// A ball that a sensor has removed keeps its place to the end of the slice, and meets nothing.
  [[nodiscard]] bool has_drained() const { return !drained_.empty(); }
  [[nodiscard]] bool is_drained(std::uint32_t place) const { return has_drained() && watches_[place].drained; }
  /// Of a slice that has just begun.
  [[nodiscard]] std::vector<ContactForce> contact_forces() const;

 private:
  /// A body at one instant, or one as seen from another.
  struct Motion {
    Vec2 displacement;
    Vec2 velocity;
    Vec2 acceleration;
    double rim_speed = 0;  ///< Of two, the sum.
    double speeds = 0;     ///< A bound on the speeds that `velocity` came from.
  };

  /// What only events look at.
  struct History {
    std::uint32_t stamp = 0;  ///< Changes with its course, and so outdates what was predicted of it.
    float swerve = 0;         ///< How far changes of force may since have taken it off that course, in allowed amounts.
    std::uint32_t incidents : 31 = 0;  ///< In `incidents_`.
    bool disturbed : 1 = false;
    std::uint16_t exit_stamp = 0;  ///< Changes whenever its exit from its sweep is predicted.
    std::uint16_t touching = 0;    ///< How many others it touched, or nearly, as the slice began.
  };

  /// What befalls only some bodies in a slice.
  struct Incidents {
    double hit_time = -kInfinity;
    double chain_energy = 0;   ///< Of the greatest in the chain of tight hits that led to the last,
    double chain_mass = 0;     ///< the mass of its heaviest body,
    std::uint32_t chain = 0;   ///< and how many of its hits were tight by the exact solver's measure.
    std::uint8_t reach = 0;    ///< Its sweep is 2 to this power times as long as a first one.
    std::uint8_t inertia = 0;  ///< As in Body.
  };

  /// Enough of each first sweep to see that its body is well within it. By place, and in `kUnit` typical widths.
  struct Leashes {
    static constexpr double kUnit = 0x1p-13;

    UnsetList<std::int16_t> travel_x, travel_y;  ///< In the whole slice.
    UnsetList<std::int16_t> room;                ///< With none, the sweep itself must be looked at.

    void reset(std::size_t count);
  };

  /// A lane that lasts, to a few per cent, and for a fraction of the cost of reading it.
  struct LaneGlance {
    double approach;
    double borne;  ///< Force over reduced mass.
    contact_law::Spring<double> spring;
  };

  struct Event {
    enum class Kind : std::uint8_t { meeting, force, sweep, drain, steering };

    double time = 0;
    Kind kind = Kind::meeting;
    std::uint32_t depth = 0;  ///< This and the parties order meetings at one instant, as in the exact solver.
    Party low = 0;
    Party high = 0;
    std::uint32_t subject = 0;  ///< A link or, for the later kinds, the place of a body.
    std::uint32_t stamps = 0;   ///< The sum of its bodies', or History::exit_stamp.
    bool is_passed_on = false;  ///< A hit that goes through a lasting contact.

    friend auto operator<=>(const Event&, const Event&) = default;  // NOLINT(modernize-use-nullptr)
  };

  /// A ball as the sensors follow it, once its sweep has come near one.
  struct Watch {
    bool is_on = false;
    bool changed = false;  ///< Its parabola has, since `drain` was predicted.
    bool drained = false;
    double time = 0;  ///< Up to which it has been followed,
    Vec2 position;    ///< and where it was then.
    Impact drain;
  };

  /// A pair for a scalar contact. `second` is as in one.
  struct Pair {
    std::uint32_t first;
    std::uint32_t second;
    Party other;
    Vec2 shift;
  };

  /// How many contacts need each number of sub-steps in the slice, in eight classes to an octave.
  using StepCounts = std::array<std::uint32_t, 256>;

  /// The pairs of a node: within a tile, or between two halves. The root also has those across periodic sides.
  struct alignas(64) Patch {
    std::vector<Link> links;
    std::vector<Vec2> shifts;  ///< Of the last so many links.
    std::vector<std::uint8_t> colours;
    ColourCounts colour_counts{};
    std::vector<Pair> pairs;
    StepCounts step_counts{};
    double deepest = 0;  ///< Compression, in knees.
    double stored_energy = 0;
    double kinetic_energy = 0;

    // What each sub-step reads.
    Run batches{};
    Run contacts{};                        ///< The scalar ones that it began the slice with,
    std::vector<LinkId> left_over;         ///< and those of them that it has given no force.
    std::vector<std::uint32_t> unsettled;  ///< Lanes:
    std::vector<LinkId> too_stiff;         ///< those that last,
    std::vector<Event> meetings;           ///< and when the others meet.
    std::vector<std::uint32_t> straying;   ///< Bodies that may leave their sweeps in this sub-step.
    std::vector<std::uint32_t> unusual;    ///< Bodies that are struck, new, driven or out of bounds.
    Virial virial;                         ///< Of its lanes' forces, as last read.
    Virial fixed_virial;                   ///< Of update_fixed_forces().
  };

  struct Scratch {
    Filter filter;
    Proxies proxies;
    std::vector<Sweep> sweeps;  ///< Of a tile.
    std::vector<Link> found;
    std::vector<std::uint32_t> starts;
    std::vector<int> features;
    std::vector<const Body*> sleepers;
  };

  /// A body that is steered in this slice.
  struct Steered {
    Steering steering;
    std::uint32_t place = 0;
    Species species;  ///< With the inertia and the mobility that a motor's block is given.
    double due = kInfinity;
    Vec2 force;         ///< Of the steering,
    Vec2 displacement;  ///< since the body was here.
    double work = 0;    ///< Up to then.
  };

  // slice.cpp: the course of a slice.
  void take_bodies();
  void set_out();
  void load_bodies(Node tile, std::vector<Sweep>& sweeps);
  void choose_substep();
  void check_continuation() const;
  void take(const Event& event);
  void begin_round();
  Incidents& note_incident(std::uint32_t place);
  void end_unless_resolved(double duration);

  // listing.cpp: which pairs may touch.
  void find_pairs(Node node);
  void find_in_grid(const Tile& tile, Patch& patch);
  void find_between(Node first, Node second, Vec2 shift, Patch& patch);
  void find_fixed(std::uint32_t place, const Sweep& sweep, std::vector<Pair>& pairs);
  void add_near(Link link, Vec2 shift, Patch& patch);
  [[nodiscard]] bool may_touch(Link link, const Sweep& a, const Sweep& b, Vec2 shift) const;
  void lay_out_links();
  void fill_batches(Node node);
  void renew_sweep(std::uint32_t place);
  void relist(std::uint32_t place, std::span<const Pair> pairs);

  // links.cpp: lanes and scalar contacts.
  [[nodiscard]] bool fits_batch(std::uint32_t place) const;
  void fill_lane(LinkId id, Link link, Vec2 shift, Patch& patch);
  void add_contacts(Pair pair, bool is_counted);
  void resume(ScalarContact& contact, Patch& patch);
  [[nodiscard]] std::optional<CachedContact> find_cached(std::uint32_t first, std::uint32_t second, Party other,
                                                         Vec2 apart, std::uint16_t number, double overlap) const;
  [[nodiscard]] Vec2 lane_shift(LinkId id) const;
  [[nodiscard]] contact_law::Spring<double> lane_spring(LinkId id) const;
  [[nodiscard]] ScalarContact read_lane(LinkId id) const;
  [[nodiscard]] LaneGlance glance_at(LinkId id) const;
  LinkId promote(LinkId lane, const ScalarContact& contact);
  void drop_lane(LinkId id);
  [[nodiscard]] std::uint32_t other_end(LinkId link, std::uint32_t place) const;
  [[nodiscard]] bool is_dropped(LinkId link) const;
  [[nodiscard]] bool is_lasting(LinkId link) const;
  [[nodiscard]] double longest_step(const ScalarContact& contact) const;
  [[nodiscard]] double longest_step(std::uint32_t first, std::uint32_t second, double mass,
                                    const contact_law::Spring<double>& spring) const;
  void count_steps(double step, double stiffening, Patch& patch) const;

  // pinch.cpp: light bodies under very heavy ones.
  void weigh_down_pinched();
  void recount_steps();
  bool give_inertia(std::uint32_t place, double mass, Vec2 carrier);
  void add_lift(std::uint32_t place, double sign = 1);
  [[nodiscard]] double slowing_of(const ScalarContact& contact) const;

  // probing.cpp: the bodies' part of a sub-step.
  void set_leash(std::uint32_t place, const Sweep& sweep);
  [[nodiscard]] bool is_held_by_leash(std::uint32_t place, const Motion& motion) const;
  void probe_bodies(Node tile);
  [[nodiscard]] bool may_stray(std::uint32_t place, Vec2 coasted, Vec2 fall) const;

  // forces.cpp: lasting contacts.
  void begin_substep();
  void update_patch(Node node, const BatchStep& step);
  void predict_substep(bool strikes);
  void update_fixed_forces(Node tile);
  void update_force(LinkId link, bool is_new = false);
  struct Midpoint {
    double step;
    Vec2 normal;
    double compression;
    double approach;
  };
  [[nodiscard]] Midpoint choose_step(const ScalarContact& contact, const Motion& motion) const;
  void find_force(ScalarContact& contact, const Motion& motion, const Midpoint& middle, bool is_new);
  void change_force(const ScalarContact& contact, const std::array<double, 4>& old);
  [[nodiscard]] bool holds_its_force(LinkId lane) const;
  void settle(std::uint32_t place);
  void disturb(std::uint32_t place);
  void move_up(std::uint32_t place);

  // stress.cpp: the virial, and the list of contacts.
  [[nodiscard]] bool reads_virial() const;
  [[nodiscard]] Virial virial_of(Node node) const;
  [[nodiscard]] Virial virial_of(const ScalarContact& contact, Vec2 force, Vec2 normal) const;
  [[nodiscard]] Vec2 apart_of(const ScalarContact& contact, Vec2 normal) const;
  [[nodiscard]] Vec2 lever_of(const ScalarContact& contact, Vec2 normal) const;

  // rolling.cpp and drag.cpp: what only some worlds have.
  [[nodiscard]] std::array<double, 2> rolling_arms(std::uint32_t first, std::uint32_t second) const;
  [[nodiscard]] double rolling_friction_of(std::uint32_t first, std::uint32_t second, Party other) const;
  [[nodiscard]] double turned_for_cache(std::uint32_t first, Party other, double memory) const;
  void fill_rolling_lane(LinkId id, Link link);
  double rolling_force(const ScalarContact& contact, double push, double time, double& memory) const;
  void set_rolling_force(ScalarContact& contact, double force);
  void store_rolling_force(LinkId lane, ScalarContact& contact);
  [[nodiscard]] double rolling_forces_on(std::uint32_t place) const;
  void add_drag(std::uint32_t place);
  void renew_drag(std::uint32_t place);

  // sensors.cpp: counting and removing balls.
  void begin_watching();
  void watch_if_near(std::uint32_t place);
  [[nodiscard]] Parabola parabola_of(std::uint32_t place) const;
  void follow(std::uint32_t place, double time);
  void note_new_parabola(std::uint32_t place);
  void predict_drains();
  void drain(std::uint32_t place);

  // surfaces.cpp: flush pieces act as one.
  [[nodiscard]] bool is_shadowed(LinkId link) const;
  [[nodiscard]] bool is_behind(const ScalarContact& contact, const ScalarContact& support, std::uint32_t place) const;
  [[nodiscard]] std::optional<LinkId> successor_of(LinkId link, double delay) const;
  void hand_on(const ScalarContact& contact, ScalarContact& heir, double delay) const;

  // movers.cpp: sides and features that move, and warm ones.
  struct View;
  void note_drives(ScalarContact& contact) const;
  [[nodiscard]] Feature present_feature(const Pair& pair) const;
  [[nodiscard]] const RigidMotion& motion_of(Party fixed) const;
  [[nodiscard]] View view_of(const ScalarContact& contact, Vec2 displacement, double time) const;
  [[nodiscard]] Motion against_surface(const ScalarContact& contact) const;
  void follow_surface(ScalarContact& contact, Midpoint& middle) const;
  [[nodiscard]] double coasting_compression(const ScalarContact& contact, double delay) const;
  [[nodiscard]] double time_to_lie_flat(const ScalarContact& contact) const;
  [[nodiscard]] double pursuit_delay(const ScalarContact& contact) const;
  void find_carried(std::uint32_t place, const Bounds& path, std::vector<Pair>& pairs) const;
  [[nodiscard]] bool may_be_stirred(std::uint32_t place) const;
  [[nodiscard]] double thermal_speed(const ScalarContact& contact) const;
  [[nodiscard]] Vec2 warm_impulse(const ScalarContact& contact, Vec2 normal) const;
  void book_surface_hit(const ScalarContact& contact, Vec2 impulse, Vec2 normal);

  // hits.cpp: meetings.
  void predict(LinkId link);
  [[nodiscard]] std::optional<Event> next_meeting(LinkId lane) const;
  void predict_unsettled();
  void predict_open_links(std::uint32_t place);
  void predict_exit(std::uint32_t place);
  void meet_if_struck(LinkId link, const ScalarContact& contact);
  void pass_on_hit(std::uint32_t place, LinkId from);
  [[nodiscard]] Event meeting_of(LinkId link, std::uint32_t first, std::uint32_t second, Party other,
                                 double delay) const;
  void schedule_meeting(LinkId link, const ScalarContact& contact, double delay);
  [[nodiscard]] double meeting_delay(const Barrier& barrier, const Motion& motion, double width) const;
  [[nodiscard]] double meeting_delay(const ScalarContact& contact, const Motion& motion) const;
  [[nodiscard]] static double least_hit(const ScalarContact& contact, const Motion& motion, Vec2 normal);
  [[nodiscard]] bool is_outdated(const Event& event) const;
  bool confirm_meeting(LinkId link, const ScalarContact& contact, const Motion& motion);
  void meet(const Event& event);
  [[nodiscard]] std::vector<Party> crush_around(std::uint32_t place) const;
  struct Chain;
  [[nodiscard]] Chain chain_of(const ScalarContact& contact, double approach, double energy) const;
  bool ends_collapse(const ScalarContact& contact, const Chain& chain);
  void collide(LinkId link, const ScalarContact& contact, const Motion& motion, Contact touch, const Chain* chain);
  void begin_contact(LinkId link, double overlap);
  [[nodiscard]] HitLaw law_of(const ScalarContact& contact) const;
  Vec2 bounce(const ScalarContact& contact, const Motion& motion, Vec2 normal, const Chain& chain);
  void report_meeting(const ScalarContact& contact, Vec2 normal, Vec2 impulse, std::array<Vec2, 2> velocities);

  // store.cpp: back to the state.
  void store_node(Node node);
  void store_history(std::uint32_t place, Node tile, Patch& patch);
  void store_motions();
  [[nodiscard]] KeyedContact cached(const ScalarContact& contact, double& energy) const;
  void report_wraps();
  void trace(std::uint32_t place, double time);
  [[nodiscard]] double next_length() const;

  // steering.cpp: motors and grabs.
  void take_up_steering();
  [[nodiscard]] const Steered* steered_at(std::uint32_t place) const;
  void steer(std::uint32_t place);
  [[nodiscard]] double steering_work(double time) const;
  void store_steering();

  // rest.cpp: falling asleep.
  struct Rest {
    std::vector<Island> islands;           ///< With their contacts, but no bodies yet.
    std::vector<std::uint32_t> island_of;  ///< By place.
  };
  [[nodiscard]] Rest look_for_rest();
  void gather_contacts(Rest& rest) const;
  void put_to_sleep(Rest rest);
  bool wakes_sleeper(const ScalarContact& contact, double overlap, double approach);
  template <class Visit>
  void for_each_lasting(const Visit& visit) const {
    for (LinkId lane = 0; lane < lane_count(); ++lane) {
      if (is_lasting(lane)) visit(read_lane(lane));
    }
    for (const ScalarContact& contact : contacts_) {
      if (contact.lasting) visit(contact);
    }
  }

  [[nodiscard]] const Model& model() const { return context_->model; }
  [[nodiscard]] const Species& given_species(std::uint32_t place) const {
    return model().species[bodies_[place].species];
  }
  [[nodiscard]] const Species& species(std::uint32_t place) const {
    const Species& given = given_species(place);
    const Steered* steered = is_driven(given) ? steered_at(place) : nullptr;
    return steered != nullptr ? steered->species : given;
  }
  [[nodiscard]] Sweep sweep_of(const Model& world, std::uint32_t place) const {
    const Sweep* renewed = tiling_.renewed_sweep(place);
    return renewed != nullptr ? *renewed : plan_.first_sweep(world, bodies_[place]);
  }
  [[nodiscard]] Sweep sweep_of(std::uint32_t place) const { return sweep_of(model(), place); }
  [[nodiscard]] auto sweeps() const {
    return [this](std::uint32_t place) { return sweep_of(place); };
  }
  [[nodiscard]] const Incidents& incidents_of(std::uint32_t place) const {
    return incidents_[histories_[place].incidents];
  }
  /// From where one body began the slice to where another did.
  [[nodiscard]] Vec2 first_offset(std::uint32_t from, std::uint32_t to) const {
    return bodies_[to].position - bodies_[from].position;
  }
  [[nodiscard]] Vec2 wrapped_position(std::uint32_t place) const {
    return model().box.wrapped(state_at(place, now_).position);
  }
  [[nodiscard]] std::size_t lane_count() const { return batches_.size() * kLanes; }
  [[nodiscard]] ScalarContact& contact_of(LinkId link) { return contacts_[link - kScalar]; }
  [[nodiscard]] const ScalarContact& contact_of(LinkId link) const { return contacts_[link - kScalar]; }
  [[nodiscard]] bool can_move(std::uint32_t place) const {
    return place != kNoPlace && solver_bodies_[place].inverse_mass != Vec2{};
  }
  [[nodiscard]] bool is_between_balls(const ScalarContact& contact) const {
    return contact.other_is_ball && solver_bodies_[contact.first].radius > 0;
  }
  [[nodiscard]] Vec2 acceleration_of(const SolverBody& body) const {
    const Vec2 inverse = body.inverse_mass;
    return {inverse.x > 0 ? gravity_.x + body.force[0] * inverse.x : 0,
            inverse.y > 0 ? gravity_.y + body.force[1] * inverse.y : 0};
  }
  [[nodiscard, gnu::always_inline]] Motion motion_at(const SolverBody& body, double time) const {
    const double age = time - body.time;
    const Vec2 acceleration = acceleration_of(body);
    const Vec2 velocity = body.velocity + acceleration * age;
    const double turning = body.force[2] * body.rim_inverse_mass();
    return {body.displacement + (body.velocity + acceleration * (0.5 * age)) * age, velocity, acceleration,
            body.rim_speed + turning * age, taxicab_length(velocity)};
  }
  /// Of the first body as seen from the second, now.
  [[nodiscard, gnu::always_inline]] Motion relative_motion(std::uint32_t first, std::uint32_t second) const {
    const Motion a = motion_at(solver_bodies_[first], now_);
    if (second == kNoPlace) return a;
    const Motion b = motion_at(solver_bodies_[second], now_);
    return {a.displacement - b.displacement, a.velocity - b.velocity, a.acceleration - b.acceleration,
            a.rim_speed + b.rim_speed, a.speeds + b.speeds};
  }
  [[nodiscard]] Motion relative_motion(const ScalarContact& contact) const {
    return contact.other_moves || contact.other_is_posed ? against_surface(contact)
                                                         : relative_motion(contact.first, contact.second);
  }
  /// Batches are in typical widths and masses, and in lengths of the slice.
  [[nodiscard]] double speed_unit() const { return plan_.width * per_length_; }
  [[nodiscard]] double force_unit() const { return plan_.mass * acceleration_unit_; }

  std::optional<Context> context_;  ///< Good during a call that is given one.
  Plan plan_;
  Vec2 gravity_;
  bool has_rolling_ = false;
  bool has_drag_ = false;
  double per_length_ = 0;  ///< Of the slice.
  double per_width_ = 0;
  double chord_error_ = 0;  ///< That a reported path may have.
  double acceleration_unit_ = 0;
  Tiling tiling_;
  PerThread<Scratch> scratches_;

  // By place.
  std::vector<Body> bodies_;             ///< As the slice began.
  UnsetList<SolverBody> solver_bodies_;  ///< And then a spare one for each node,
  UnsetList<Probe> probes_;              ///< as here.
  Leashes leashes_;
  UnsetList<History> histories_;
  UnsetList<std::uint32_t> marks_;            ///< The colouring's, while the slice begins.
  std::vector<double> traced_;                ///< Up to when its path has been reported.
  std::vector<std::array<double, 3>> drags_;  ///< The part of its force that is drag, in a world with any.
  std::vector<Watch> watches_;                ///< In a world with sensors.
  Edges edges_;
  std::vector<Steered> steered_;      ///< In order of place.
  std::vector<Incidents> incidents_;  ///< The first is of all that have had none.
  std::vector<ShardIndex> indices_;   ///< Of the cache, while the slice begins.

  std::vector<Patch> patches_;  ///< By node.
  UnsetList<ContactBatch> batches_;
  std::vector<RollingBatch> rolling_;  ///< One for each, in a world with rolling friction.
  UnsetList<BatchExtra> extras_;
  std::vector<LinkId> fresh_lanes_;  ///< See BatchExtra::is_fresh.
  std::vector<ScalarContact> contacts_;
  std::vector<LinkId> left_over_;  ///< Those that no patch has given a force in this sub-step, in order.
  std::vector<Pair> pairs_;        ///< Working memory of renew_sweep().

  double now_ = 0;
  double end_ = 0;
  std::int64_t substeps_ = 0;  ///< Begun so far,
  std::int64_t most_substeps_ = 0;
  double substep_ = 0;
  double substep_end_ = 0;
  double lane_memory_time_ = 0;
  std::uint32_t round_ = 0;        ///< Rises whenever a force that has just been found might be out of date.
  std::uint32_t depth_ = 0;        ///< Of the last meeting at this instant, plus one.
  bool gathering_forces_ = false;  ///< All forces are being found afresh, and nothing has been predicted yet.
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
  std::vector<std::uint32_t> disturbed_;  ///< Bodies whose forces are to be found again once this instant is over.

  std::vector<std::uint32_t> watched_;
  std::vector<std::uint32_t> unpredicted_;  ///< Those of them whose parabolas have changed, in a world with drains.
  std::vector<Party> drained_;

  bool ending_ = false;                 ///< At this instant.
  double listing_work_ = 0;             ///< What new sweeps and short steps have cost,
  double stepping_work_ = 0;            ///< in sweeps.
  bool has_struck_ = false;             ///< Some body's new velocity is yet to be passed on.
  std::vector<std::uint32_t> pinched_;  ///< The bodies that have been given inertia.
  std::vector<Party> to_wake_;
  std::optional<Halt> halt_;

  std::int64_t pair_meetings_ = 0;
  std::int64_t wall_meetings_ = 0;
  std::int64_t guarded_hits_ = 0;
  double hit_work_ = 0;  ///< Of hits on sides and features.
  Virial virial_;        ///< Up to `virial_time_`,
  Virial virial_rate_;   ///< and for each unit of time since.
  double virial_time_ = 0;
};

}  // namespace carom::contact
