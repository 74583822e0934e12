// Which pairs may touch: for all bodies as a slice begins, and for one when it leaves its sweep.
#include <numeric>

#include "contact/slice.hpp"

namespace carom::contact {
namespace {

/// Beside a ball this many times its size, floats would blur the gap of a small one.
constexpr double kGiant = 32;
/// They would also blur that of a ball which has gone this many widths in the frame.
constexpr double kFarForFloats = 8;
/// Balls this near, as a share of their radii, count as touching for the stability of their contacts.
constexpr double kNearlyTouching = 1.04;
/// A sweep that meets fewer pairs than this is followed by a longer one, and one that meets four times as many by a
/// shorter one.
constexpr std::size_t kFewPairs = 8;

/// Sorts links by their first body and then their second. Each first body has few.
void sort_links(std::vector<Link>& links, Run places, std::vector<std::uint32_t>& starts, std::vector<Link>& sorted) {
  starts.assign(places.end - places.begin + 1, 0);
  for (const Link link : links) ++starts[link.first - places.begin + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  sorted.assign(links.size(), {kNoPlace, kNoPlace});
  for (const Link link : links) {
    std::uint32_t at = starts[link.first - places.begin]++;
    for (; at > 0 && sorted[at - 1].first == link.first && sorted[at - 1].second > link.second; --at) {
      sorted[at] = sorted[at - 1];
    }
    sorted[at] = link;
  }
  links.swap(sorted);
}

std::uint32_t whole_batches(std::uint32_t lanes) { return (lanes + kLanes - 1) / kLanes; }

}  // namespace

void Slice::find_pairs(Node node) {
  const InStage stage(tiling_.is_tile(node) ? Stage::filter : Stage::seams);
  Patch& patch = patches_[node];
  const auto clear = [](auto&... lists) { (lists.clear(), ...); };
  clear(patch.links, patch.shifts, patch.pairs, patch.unusual);
  release(patch.unsettled, patch.meetings, patch.straying);
  if (tiling_.is_tile(node)) {
    const Tile& tile = tiling_.tile(node);
    std::vector<Sweep>& own = scratches_.local().sweeps;
    const auto own_sweep = [&](std::uint32_t place) -> const Sweep& { return own[place - tile.places.begin]; };
    load_bodies(node, own);
    find_in_grid(tile, patch);
    for (const auto& stray : tile.strays) {
      tiling_.visit_near(node, stray.first, 0, own_sweep, [&](std::uint32_t place, const Sweep& sweep) {
        const Link link{place, stray.second};
        if (place < link.second && may_touch(link, sweep, own_sweep(link.second), {})) add_near(link, {}, patch);
      });
    }
    for (std::uint32_t place = tile.places.begin; place < tile.places.end; ++place) {
      find_fixed(place, own_sweep(place), patch.pairs);
    }
  } else {
    find_between(2 * node, 2 * node + 1, {}, patch);
  }
  for (const Vec2 image : {Vec2{1, 0}, Vec2{0, 1}, Vec2{1, 1}, Vec2{1, -1}}) {
    const Vec2 shift = scaled(image, model().box.period());
    const bool exists = (image.x == 0 || shift.x != 0) && (image.y == 0 || shift.y != 0);
    if (node == kRoot && exists) find_between(kRoot, kRoot, shift, patch);
  }
  for (const Pair& pair : patch.pairs) {
    for (const std::uint32_t place : {pair.first, pair.second}) {
      if (place == kNoPlace) continue;
      edges_.count(place);
      ++histories_[place].touching;
    }
  }
  mark(Stage::colouring);
  patch.colours.resize(patch.links.size());
  patch.colour_counts = colour_in_order(patch.links, marks_, patch.colours);
}

// Which false candidates the filter passes, and in what order, depends on the vector width. Neither gets further.
[[gnu::flatten]] void Slice::find_in_grid(const Tile& tile, Patch& patch) {
  const std::uint32_t count = tile.grid.size();
  if (count < 2) return;
  Scratch& scratch = scratches_.local();
  Proxies& proxies = scratch.proxies;
  proxies.reset(count);
  float margin = 0;
  for (std::uint32_t index = 0; index < count; ++index) {
    const std::uint32_t place = tile.places.begin + index;
    const Sweep& sweep = scratch.sweeps[index];
    // One that expires early is not on the line of the filter, and stands still as a disk around its whole sweep.
    const bool whole = sweep.expiry == plan_.length;
    const Vec2 travel = sweep.velocity * sweep.expiry;
    const Vec2 start = whole ? sweep.start : sweep.start + travel / 2;
    const Vec2 step = whole ? travel * tile.per_length : Vec2{};
    const double size = solver_bodies_[place].radius > 0 ? sweep.half_size.x : length(sweep.half_size);
    const auto reach =
        static_cast<float>((size + 1.5 * sweep.skin + (whole ? 0 : length(travel) / 2)) * tile.per_length);
    const float x = proxies.x[index] = tile.x_of(start.x);
    const float y = proxies.y[index] = tile.y_of(start.y);
    const float step_x = proxies.step_x[index] = static_cast<float>(step.x);
    const float step_y = proxies.step_y[index] = static_cast<float>(step.y);
    const float stride = std::max(std::abs(step_x), std::abs(step_y));
    proxies.radius[index] = reach + 2 * kFloatPadding * (std::abs(x) + std::abs(y) + stride + reach);
    margin = std::max(margin, proxies.radius[index] + stride / 2);
  }
  std::vector<Link>& found = scratch.found;
  found.clear();
  for (const Candidate candidate : scratch.filter.find_pairs(tile.grid, proxies, margin)) {
    const Link link{tile.places.begin + candidate.first, tile.places.begin + candidate.second};
    if (may_touch(link, scratch.sweeps[candidate.first], scratch.sweeps[candidate.second], {})) found.push_back(link);
  }
  sort_links(found, tile.places, scratch.starts, patch.links);
  patch.links.clear();
  for (const Link link : found) add_near(link, {}, patch);
}

// The pairs of a body under `first` and one under `second`, the latter moved by `shift`.
[[gnu::flatten]] void Slice::find_between(Node first, Node second, Vec2 shift, Patch& patch) {
  const Bounds reach = tiling_.bounds(second).shifted(shift);
  tiling_.visit_near(first, reach, 0, sweeps(), [&](std::uint32_t one, const Sweep& a) {
    tiling_.visit_near(second, a.bounds(0).shifted(-shift), 0, sweeps(), [&](std::uint32_t other, const Sweep& b) {
      if (one != other && may_touch({one, other}, a, b, shift)) add_near({one, other}, shift, patch);
    });
  });
}

bool Slice::may_touch(Link link, const Sweep& a, const Sweep& b, Vec2 shift) const {
  const Vec2 apart = b.at(now_) - a.at(now_) + shift;
  const Vec2 step = (b.velocity - a.velocity) * (std::min(a.expiry, b.expiry) - now_);
  const double skins = a.skin + b.skin;
  const double closing = -dot(apart, step);
  const double share =
      std::min(std::max(closing, 0.0) / std::max(dot(step, step), std::numeric_limits<double>::denorm_min()), 1.0);
  const Vec2 nearest = apart + step * share;
  const auto radius = [&](std::uint32_t place, const Sweep& sweep) {
    return solver_bodies_[place].radius > 0 ? sweep.half_size.x : length(sweep.half_size);
  };
  const double reach = radius(link.first, a) + radius(link.second, b) + skins;
  if (!(dot(nearest, nearest) < reach * reach)) return false;
  if (solver_bodies_[link.first].radius > 0 && solver_bodies_[link.second].radius > 0) return true;
  return Bounds::spanning(apart, apart + step).overlaps(Bounds{{}, {}}.grown(a.half_size + b.half_size).grown(skins));
}

void Slice::add_near(Link link, Vec2 shift, Patch& patch) {
  const SolverBody& a = solver_bodies_[link.first];
  const SolverBody& b = solver_bodies_[link.second];
  if (!fits_batch(link.first) || !fits_batch(link.second) ||
      std::max(a.radius, b.radius) > kGiant * std::min(a.radius, b.radius)) {
    patch.pairs.push_back({link.first, link.second, bodies_[link.second].id, shift});
    return;
  }
  patch.links.push_back(link);
  if (shift != Vec2{}) patch.shifts.push_back(shift);
  const Vec2 apart = first_offset(link.first, link.second) + shift;
  const double near = kNearlyTouching * (a.radius + b.radius);
  for (const std::uint32_t place : {link.first, link.second}) {
    edges_.count(place);
    histories_[place].touching += static_cast<int>(dot(apart, apart) < near * near);
  }
}

// With the sides of the box, with features and with sleepers.
void Slice::find_fixed(std::uint32_t place, const Sweep& sweep, std::vector<Pair>& pairs) {
  const Box& box = model().box;
  const Fixtures& fixtures = model().fixtures;
  Bounds path = plan_.in_world(sweep, now_);
  for (const BoxSide side : kBoxSides) {
    if (box.is_walled(side) &&
        box.distance_to(side, side.is_low() ? path.low : path.high) <= model().deepest_inset_of(side)) {
      pairs.push_back({place, kNoPlace, side.party()});
    }
  }
  if (!fixtures.empty() && fixtures.grid().bounds().overlaps(path.grown(width_of(species(place))))) {
    if (species(place).shape == Shape::frame) path = path.grown(Barriers::kFrameSkin * width_of(species(place)));
    std::vector<int>& near = scratches_.local().features;
    near.clear();
    fixtures.grid().visit(path, [&](int index) {
      // The round ends of a wall's faces stand in for its tips.
      const Feature& feature = fixtures.feature(index);
      if ((feature.kind == Feature::Kind::face || !feature.of_wall) && feature.may_touch(path)) near.push_back(index);
    });
    std::ranges::sort(near);
    near.erase(std::unique(near.begin(), near.end()), near.end());
    for (const int index : near) pairs.push_back({place, kNoPlace, fixtures.feature(index).party});
  }
  if (!fixtures.carriers().empty()) find_carried(place, path, pairs);
  const Sleepers& sleepers = context_->state.sleepers;
  if (sleepers.empty()) return;
  std::vector<const Body*>& near = scratches_.local().sleepers;
  sleepers.find_near(model(), path, near);
  for (const Body* sleeper : near) {
    const Bounds own = bounds_of(model().species[sleeper->species], sleeper->position);
    box.for_each_image([&](Image image) {
      const Vec2 shift = box.shift_of(image);
      if (own.shifted(shift).overlaps(path)) pairs.push_back({place, kNoPlace, sleeper->id, shift});
    });
  }
}

void Slice::lay_out_links() {
  std::uint32_t batches = 0;
  for (Patch& patch : std::span(patches_).subspan(kRoot)) {
    patch.batches.begin = batches;
    for (const std::uint32_t count : patch.colour_counts) batches += whole_batches(count);
    patch.batches.end = batches;
  }
  renew_snugly(batches, batches_, extras_);
  if (has_rolling_) rolling_.assign(batches, {});
  edges_.lay_out();
  const ContactCache& cache = context_->state.cache;
  indices_.resize(cache.size());
  for_each_index(cache.size(), [&](std::size_t node) {
    const InStage stage(Stage::pair_set);
    indices_[node] = ShardIndex(cache[node]);
  });
  tiling_.upwards([&](Node node) { fill_batches(node); });
  mark(Stage::seams);
  std::size_t pairs = 0;
  for (const Patch& patch : std::span(patches_).subspan(kRoot)) pairs += patch.pairs.size();
  clear_snugly(contacts_, pairs);
  for (Patch& patch : std::span(patches_).subspan(kRoot)) {
    const std::size_t first = contacts_.size();
    for (const Pair& pair : patch.pairs) add_contacts(pair, true);
    patch.contacts = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(contacts_.size())};
    for (ScalarContact& contact : std::span(contacts_).subspan(first)) resume(contact, patch);
  }
  indices_.clear();
}

// Links with no colour free share a last one. Their forces are added a lane at a time, so that is only slower.
[[gnu::flatten]] void Slice::fill_batches(Node node) {
  const InStage stage(Stage::pair_set);
  Patch& patch = patches_[node];
  patch.step_counts = {};
  patch.deepest = 0;
  ContactBatch spare{};
  spare.first.fill(static_cast<std::uint32_t>(bodies_.size()) + node);
  spare.second = spare.first;
  spare.apart_x.fill(1);
  spare.distance.fill(1);
  spare.compression.fill(-1);
  for (std::uint32_t batch = patch.batches.begin; batch < patch.batches.end; ++batch) {
    batches_[batch] = spare;
    extras_[batch] = {.node = node};
  }
  ColourCounts cursors{};
  for (std::uint32_t colour = 0, batch = patch.batches.begin; colour < cursors.size(); ++colour) {
    cursors[colour] = batch * kLanes;
    batch += whole_batches(patch.colour_counts[colour]);
  }
  if (const ContactCache& cache = context_->state.cache; node < cache.size()) {
    cache[node].prefetch();
    indices_[node].prefetch();
  }
  const std::size_t unshifted = patch.links.size() - patch.shifts.size();
  for (std::size_t index = 0; index < patch.links.size(); ++index) {
    const Vec2 shift = index < unshifted ? Vec2{} : patch.shifts[index - unshifted];
    fill_lane(cursors[patch.colours[index]]++, patch.links[index], shift, patch);
  }
  release(patch.links, patch.colours);
}

void Slice::renew_sweep(std::uint32_t place) {
  if (is_drained(place)) return;
  const BodyState body = state_at(place, now_);
  const Vec2 in_frame = body.position - plan_.frame_at(now_);
  const Vec2 period = model().box.period();
  const Vec2 outside = absolute(in_frame - period / 2) - period * (0.5 + Plan::kPeriodShare);
  const double time = context_->state.progress.clock.after(now_);
  if (now_ > 0 && ((period.x > 0 && outside.x > 0) || (period.y > 0 && outside.y > 0) ||
                   !is_within_precision(species(place), body.position, body.velocity, time))) {
    ending_ = true;
    return;
  }
  Incidents& own = note_incident(place);
  if (now_ < sweep_of(place).expiry) own.reach = 0;
  const double reach = std::ldexp(Plan::kFirstReach, own.reach);
  const Sweep sweep = plan_.sweep(model(), species(place), body.position, body.velocity, now_, reach);
  tiling_.renew(place, sweep, now_);
  leashes_.room[place] = 0;
  if (sweep.expiry < plan_.length) end_unless_resolved(sweep.expiry - now_);

  pairs_.clear();
  std::size_t seen = 0;
  model().box.for_each_image([&](Image image) {
    const Vec2 shift = model().box.shift_of(image);
    const Bounds path = sweep.bounds(now_).shifted(-shift);
    tiling_.visit_near(kRoot, path, now_, sweeps(), [&](std::uint32_t other, const Sweep& others) {
      ++seen;
      if (other != place && !is_drained(other) && may_touch({place, other}, sweep, others, shift))
        pairs_.push_back({place, other, bodies_[other].id, shift});
    });
  });
  find_fixed(place, sweep, pairs_);
  seen = std::max(seen, pairs_.size());
  if (seen < kFewPairs) own.reach += 2;
  if (seen > 4 * kFewPairs && own.reach > 0) --own.reach;
  // Sweeps through empty space lengthen by themselves, and a shorter slice would only mean more of them.
  const bool is_alone = pairs_.empty() && seen < kFewPairs;
  (is_alone ? stepping_work_ : listing_work_) += is_alone ? 1.0 / 32 : 1 + static_cast<double>(seen) / (2 * kFewPairs);
  ++context_->statistics.relistings;

  if (taxicab_length(in_frame - bodies_[place].position) > kFarForFloats * plan_.width) {
    for (const LinkId edge : edges_.of(place)) {
      if (!is_lane(edge) || is_dropped(edge)) continue;
      is_lasting(edge) ? update_force(promote(edge, read_lane(edge))) : drop_lane(edge);
    }
  }
  relist(place, pairs_);
  if (!watches_.empty()) watch_if_near(place);
  predict_exit(place);
}

// Adds the pairs that are new to a body, and drops its open scalar contacts that are not among them.
void Slice::relist(std::uint32_t place, std::span<const Pair> pairs) {
  const auto is_for = [&](LinkId edge, const Pair& pair) {
    if (other_end(edge, place) != pair.second) return false;
    if (is_lane(edge)) {
      const bool is_first = batches_[edge / kLanes].first[edge % kLanes] == place;
      return lane_shift(edge) == (is_first ? pair.shift : -pair.shift);
    }
    const ScalarContact& contact = contact_of(edge);
    return contact.first == place ? contact.other == pair.other && contact.shift == pair.shift
                                  : contact.shift == -pair.shift;
  };
  edges_.erase_if(place, [&](LinkId edge) {
    if (is_lane(edge) || is_lasting(edge) || is_dropped(edge)) return is_dropped(edge);
    return contact_of(edge).dropped = std::ranges::none_of(pairs, [&](const Pair& one) { return is_for(edge, one); });
  });
  const auto first_new = static_cast<LinkId>(contacts_.size());
  for (const Pair& pair : pairs) {
    if (std::ranges::none_of(edges_.of(place), [&](LinkId edge) { return is_for(edge, pair); }))
      add_contacts(pair, false);
  }
  for (LinkId index = first_new; index < contacts_.size(); ++index) predict(kScalar + index);
}

}  // namespace carom::contact
