// A world that is spread over ranks: bringing bodies to the ranks that must look at them.
#include "exact/solver.hpp"
#include "parallel/per_thread.hpp"
#include "world/engine.hpp"

namespace carom {
namespace {

/// Bodies are dealt out in passes, so that they are never all held twice.
constexpr std::int64_t kFewestInAPass = 1 << 16;
constexpr std::int64_t kMostDealingPasses = 16;
/// The leader holds this many bodies of other ranks, several times over, on top of its share.
constexpr Party kIdsAtOnce = 1 << 13;
/// A body that has just crossed a periodic side lies a period from the rest of its rank's. With a box around those in
/// each of this many parts of a period, it does not stretch one over the whole world.
constexpr int kPartsOfAPeriod = 4;

using BodiesByRank = std::vector<std::vector<BodyState>>;

/// Calls `choose(body, lists)` with each body that `visit_all` gives, and returns what all ranks have listed for this.
template <class VisitAll, class Choose>
std::vector<BodyState> trade_bodies(const Ranks& ranks, const VisitAll& visit_all, const Choose& choose) {
  PerThread<BodiesByRank> parts;
  visit_all([&](std::span<const BodyState> bodies) {
    BodiesByRank& lists = parts.local();
    lists.resize(ranks.size());
    for (const BodyState& body : bodies) choose(body, lists);
  });
  BodiesByRank all(ranks.size());
  for (BodiesByRank& lists : parts) {
    for (int rank = 0; rank < ranks.size(); ++rank) {
      std::ranges::copy(std::exchange(lists[rank], {}), std::back_inserter(all[rank]));
    }
  }
  return ranks.traded(std::move(all));
}

/// Around all that is within `range` of a rank's bodies, or touches them.
std::vector<Bounds> hulls_of(const Engine& engine, double range) {
  using Hulls = std::array<std::array<Bounds, kPartsOfAPeriod>, kPartsOfAPeriod>;
  const Model& model = engine.model();
  PerThread<Hulls> parts;
  engine.visit_bodies([&](std::span<const BodyState> bodies) {
    Hulls& hulls = parts.local();
    for (const BodyState& body : bodies) {
      const auto part = [&](int axis) {
        const double share = model.box.periodic[axis] ? along(body.position, axis) / along(*model.box.size, axis) : 0;
        return std::min(static_cast<int>(share * kPartsOfAPeriod), kPartsOfAPeriod - 1);
      };
      const double touch = touch_depth(body.position, width_of(model.species[body.species]));
      hulls[part(0)][part(1)].include(bounds_of(model, body).grown(range + touch));
    }
  });
  std::vector<Bounds> all;
  for (int part = 0; part < kPartsOfAPeriod * kPartsOfAPeriod; ++part) {
    Bounds hull;
    for (const Hulls& hulls : parts) hull.include(hulls[part / kPartsOfAPeriod][part % kPartsOfAPeriod]);
    if (!hull.empty()) all.push_back(hull);
  }
  return all;
}

}  // namespace

void Engine::deal_bodies(const std::function<int(BodyId)>& holder_of, const BodyVisitor& visit) const {
  if (ranks_.is_alone()) return visit_unwrapped_bodies(visit);
  const auto passes = std::clamp<std::int64_t>(body_count() / ranks_.size() / kFewestInAPass, 1, kMostDealingPasses);
  for (std::int64_t pass = 0; pass < passes; ++pass) {
    const auto choose = [&](const BodyState& body, BodiesByRank& lists) {
      if (body.id % passes == pass) lists[holder_of(body.id)].push_back(body);
    };
    visit(trade_bodies(ranks_, std::bind_front(&Engine::visit_unwrapped_bodies, this), choose));
  }
}

void Engine::visit_own_rows(const BodyVisitor& visit) const {
  deal_bodies([this](BodyId id) { return ranks_.holder_of(bodies_.row_of(id), body_count()); }, wrapping(visit));
}

std::vector<BodyState> Engine::bodies_beside(double range) const {
  if (ranks_.is_alone()) return {};
  const std::vector<Bounds> own = hulls_of(*this, range);
  std::vector<Message> messages = ranks_.share(Message().put(own));
  std::vector<std::pair<int, Bounds>> wanted;
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    for (const Bounds& hull : rank == ranks_.rank() ? std::vector<Bounds>() : messages[rank].take_list<Bounds>()) {
      model_.box.for_each_image(hull, [&](const Bounds& image) {
        if (std::ranges::any_of(own, std::bind_front(&Bounds::overlaps, image))) wanted.emplace_back(rank, image);
      });
    }
  }
  const auto choose = [&](const BodyState& body, BodiesByRank& lists) {
    const Bounds bounds = bounds_of(model_, body);
    int last = -1;
    for (const auto& [rank, hull] : wanted) {
      if (rank != last && hull.overlaps(bounds)) lists[last = rank].push_back(body);
    }
  };
  return trade_bodies(ranks_, std::bind_front(&Engine::visit_bodies, this), choose);
}

BodyTree Engine::tree_of_bodies(const std::function<bool(const BodyState&)>& wanted, double range) const {
  std::vector<BodyState> bodies = bodies_where(wanted);
  std::ranges::copy_if(bodies_beside(range), std::back_inserter(bodies), std::cref(wanted));
  return execute([&] { return BodyTree(model_, std::move(bodies)); });
}

void Engine::visit_all_ranks_in_id_order(const BodyVisitor& visit) const {
  CAROM_ASSERT(bodies_.arrivals.trees().empty());
  std::vector<BodyState> run;
  const auto visit_flights = [&](std::span<const Flight> flights, std::span<const double> spins) {
    run.resize(flights.size());
    for (std::size_t index = 0; index < run.size(); ++index) {
      run[index] = wrapped(model_, state_at(model_, flights[index], spins[index], time()));
    }
    visit(run);
  };
  execute([&] { solver_as<exact::Solver>()->visit_flights_by_id(kIdsAtOnce, visit_flights); });
}

void Engine::kick_balls(const Kicks& kicks) {
  const std::int64_t first = own_rows().first;
  const auto velocity_in_share = [&](Party id) { return kicks.velocities[bodies_.row_of(id) - first]; };
  if (ranks_.is_alone()) return solver_->kick_balls(model_, velocity_in_share, kicks.work);
  PerThread<std::vector<Party>> parts;
  visit_unwrapped_bodies([&](std::span<const BodyState> bodies) {
    std::ranges::transform(bodies, std::back_inserter(parts.local()), &BodyState::id);
  });
  std::vector<Party> ids;
  for (const std::vector<Party>& part : parts) ids.insert(ids.end(), part.begin(), part.end());
  std::ranges::sort(ids);
  const std::vector<Vec2> velocities = ranks_.ask(
      ids, [this](Party id) { return ranks_.holder_of(bodies_.row_of(id), body_count()); }, velocity_in_share);
  const auto velocity_of = [&](Party id) { return velocities[std::ranges::lower_bound(ids, id) - ids.begin()]; };
  solver_->kick_balls(model_, velocity_of, kicks.work);
}

}  // namespace carom
