// From sorted bodies to coloured, warm-started contacts: narrowphase, pair set and colouring.
#include <numeric>

#include "contact/joint.hpp"

namespace carom::contact {
namespace {

/// Beside a ball this many times its size, floats would blur the gap of a small one.
constexpr float kGiant = 32;

/// Sorts links by their first body and then their second. Each first body has few.
void sort_links(std::span<const Link> links, Run places, std::vector<std::uint32_t>& starts,
                std::vector<Link>& sorted) {
  starts.assign(places.end - places.begin + 1, 0);
  for (const Link link : links) ++starts[link.first - places.begin + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  sorted.assign(links.size(), {kNoPlace, kNoPlace});
  for (const Link link : links) {
    std::uint32_t at = starts[link.first - places.begin]++;
    for (; at > 0 && sorted[at - 1].first == link.first && sorted[at - 1].second > link.second; --at)
      sorted[at] = sorted[at - 1];
    sorted[at] = link;
  }
}

class Lister {
 public:
  Lister(Slice& slice, Node node)
      : slice_(slice),
        model_(slice.model),
        tiling_(slice.work.tiling),
        bodies_(slice.state.bodies),
        node_(node),
        patch_(slice.work.patches[node]),
        scratch_(slice.work.scratches.local()),
        per_width_(1 / slice.plan.scales.width),
        skin_(slice.plan.skin * slice.plan.scales.width),
        warm_scale_(static_cast<float>(slice.state.progress.force_unit / slice.plan.force_unit())) {}

  void list() {
    const InStage stage(tiling_.is_tile(node_) ? Stage::filter : Stage::seams);
    patch_.batches.clear();
    patch_.last_hits.clear();
    patch_.joints.clear();
    patch_.blocks.clear();
    patch_.events.clear();
    patch_.jam.clear();
    patch_.left_out_hit = false;
    patch_.virial = 0;
    patch_.pair_contacts = patch_.wall_contacts = 0;
    scratch_.links.clear();
    if (tiling_.is_tile(node_)) {
      const Tile& tile = tiling_.tile(node_);
      load_movers(tile.places);
      find_in_grid(tile);
      find_around_large(tile);
      find_fixed(tile.places);
    } else {
      find_between(2 * node_, 2 * node_ + 1, {});
    }
    pack_links({});
    if (node_ == kRoot) find_across_sides();
  }

 private:
  void load_movers(Run places) {
    const double per_speed = 1 / slice_.plan.speed_unit();
    for (std::uint32_t place = places.begin; place < places.end; ++place) {
      const Build& build = tiling_.build(place);
      const Vec2 velocity = bodies_[place].velocity * per_speed;
      const auto [pull_x, pull_y] = slice_.pull(place);
      if (!build.is_ball()) patch_.blocks.push_back(place);
      const double spin = build.is_ball() ? slice_.state.spins[bodies_[place].id] : 0;
      const Coast coast{.vx = static_cast<float>(velocity.x),
                        .vy = static_cast<float>(velocity.y),
                        .rim = static_cast<float>(spin * slice_.plan.substep) * build.radius};
      slice_.work.coasts[place] = coast;
      slice_.work.movers[place] = {.vx = coast.vx + pull_x,
                                   .vy = coast.vy + pull_y,
                                   .rim = coast.rim,
                                   .inverse_mass = static_cast<float>(build.inverse_mass),
                                   .radius = build.radius};
    }
  }

  // Which false candidates the filter passes, and in what order, depends on the vector width. Neither gets further.
  void find_in_grid(const Tile& tile) {
    const std::uint32_t count = tile.grid.size();
    if (count < 2) return;
    Proxies& proxies = scratch_.proxies;
    proxies.reset(count);
    float margin = 0;
    for (std::uint32_t index = 0; index < count; ++index) {
      const Vec2 position = bodies_[tile.places.begin + index].position;
      const float x = proxies.x[index] = tile.x_of(position.x);
      const float y = proxies.y[index] = tile.y_of(position.y);
      const float reach = tiling_.build(tile.places.begin + index).radius + slice_.plan.skin;
      proxies.step_x[index] = proxies.step_y[index] = 0;
      proxies.radius[index] = reach + kFloatPadding * (std::abs(x) + std::abs(y) + reach);
      margin = std::max(margin, proxies.radius[index]);
    }
    const std::span<const Candidate> candidates = scratch_.filter.find_pairs(tile.grid, proxies, margin);
    scratch_.found.clear();
    for (const Candidate candidate : candidates) {
      const Link link{tile.places.begin + candidate.first, tile.places.begin + candidate.second};
      if (are_near(link, {})) scratch_.found.push_back(link);
    }
    sort_links(scratch_.found, tile.places, scratch_.starts, scratch_.links);
  }

  void find_around_large(const Tile& tile) {
    for (std::uint32_t large = tile.first_large(); large < tile.places.end; ++large) {
      tiling_.visit_near(node_, tiling_.bounds_of(large).grown(2 * skin_), [&](std::uint32_t place) {
        if (place < large && are_near({place, large}, {})) scratch_.links.push_back({place, large});
      });
    }
  }

  /// Finds the pairs of a body under `first` and one under `second`, the latter moved by `shift`.
  void find_between(Node first, Node second, Vec2 shift) {
    tiling_.visit_near(first, tiling_.bounds(second).shifted(shift).grown(2 * skin_), [&](std::uint32_t one) {
      tiling_.visit_near(second, tiling_.bounds_of(one).shifted(-shift).grown(2 * skin_), [&](std::uint32_t other) {
        if (one != other && are_near({one, other}, shift)) scratch_.links.push_back({one, other});
      });
    });
  }

  void find_across_sides() {
    for (const Vec2 image : {Vec2{1, 0}, Vec2{0, 1}, Vec2{1, 1}, Vec2{1, -1}}) {
      if ((image.x != 0 && !model_.box.periodic[0]) || (image.y != 0 && !model_.box.periodic[1])) continue;
      scratch_.links.clear();
      find_between(kRoot, kRoot, scaled(image, model_.box.period()));
      pack_links(scaled(image, model_.box.period()));
    }
  }

  void find_fixed(Run places) {
    const Bounds around = tiling_.bounds(node_).grown(skin_);
    for (int side = 0; side < kSideCount && model_.box.size; ++side) {
      const int axis = side / 2;
      const auto reaches = [&](const Bounds& box) {
        return side % 2 == 0 ? along(box.low, axis) <= 0 : along(box.high, axis) >= along(*model_.box.size, axis);
      };
      if (model_.box.periodic[axis] || !reaches(around)) continue;
      for (std::uint32_t place = places.begin; place < places.end; ++place) {
        if (reaches(tiling_.bounds_of(place).grown(skin_))) add_joint({.first = place, .other = side_party(side)});
      }
    }
    if (model_.fixtures.empty() || !model_.fixtures.grid().bounds().overlaps(around)) return;
    for (std::uint32_t place = places.begin; place < places.end; ++place) find_features(place);
  }

  void find_features(std::uint32_t place) {
    const bool frame = !tiling_.build(place).is_ball() && slice_.species(place).shape == Shape::frame;
    const Bounds box = tiling_.bounds_of(place).grown(skin_ + (frame ? kFrameSkin / per_width_ : 0));
    std::vector<int>& near = scratch_.features;
    near.clear();
    model_.fixtures.grid().visit(box, [&](int index) {
      if (model_.fixtures.feature(index).may_touch(box)) near.push_back(index);
    });
    std::ranges::sort(near);
    near.erase(std::unique(near.begin(), near.end()), near.end());
    for (const int index : near) {
      const Feature& feature = model_.fixtures.feature(index);
      const Joint joint{.first = place, .other = feature.party};
      if (feature.kind == Feature::Kind::face) {
        add_joint(joint);
        continue;
      }
      add_parts(joint, Outline::of(feature), feature.centre - bodies_[place].position,
                model_.fixtures.shoulders(feature));
    }
  }

  [[nodiscard]] Vec2 apart_of(Link link, Vec2 shift) const {
    return bodies_[link.second].position - bodies_[link.first].position + shift;
  }

  [[nodiscard]] bool are_near(Link link, Vec2 shift) const {
    const Vec2 apart = apart_of(link, shift) * per_width_;
    const double reach =
        double{tiling_.build(link.first).radius} + tiling_.build(link.second).radius + 2 * slice_.plan.skin;
    return dot(apart, apart) < reach * reach;
  }

  [[nodiscard]] bool fits_batch(Link link) const {
    const Build& a = tiling_.build(link.first);
    const Build& b = tiling_.build(link.second);
    return a.is_ball() && b.is_ball() && std::max(a.radius, b.radius) <= kGiant * std::min(a.radius, b.radius);
  }

  /// Colours the links that were found, and appends each colour to the batches.
  void pack_links(Vec2 shift) {
    std::vector<Link>& links = scratch_.links;
    std::size_t kept = 0;
    for (const Link link : links) {
      if (fits_batch(link)) {
        links[kept++] = link;
      } else {
        add_pair(link, shift);
      }
    }
    if (kept == 0) return;
    const InStage stage(Stage::colouring);
    links.resize(kept);
    scratch_.colours.resize(kept);
    ColourCounts cursors = colour_in_order(links, slice_.work.marks, scratch_.colours);
    auto lanes = static_cast<std::uint32_t>(patch_.batches.size() * kLanes);
    for (int colour = 0; colour < kNoColour; ++colour) {
      lanes += (std::exchange(cursors[colour], lanes) + kLanes - 1) / kLanes * kLanes;
    }
    ContactBatch spare{};
    spare.first.fill(slice_.spare_place(node_));
    spare.second = spare.first;
    spare.apart_x.fill(1);
    spare.calm_speed.fill(ContactBatch::kApart);
    // Counts drift from one slice to the next, and doubling would waste half the memory.
    if (patch_.batches.capacity() < lanes / kLanes) patch_.batches.reserve((lanes + lanes / 16) / kLanes);
    patch_.batches.resize(lanes / kLanes, spare);
    patch_.last_hits.resize(lanes, kNeverHit);
    mark(Stage::pair_set);
    if (node_ < slice_.grips.size()) slice_.grips[node_].prefetch();
    for (std::size_t index = 0; index < kept; ++index) {
      const int colour = scratch_.colours[index];
      if (colour == kNoColour) {
        add_pair(links[index], shift);
      } else {
        fill_lane(cursors[colour]++, links[index], apart_of(links[index], shift));
      }
    }
  }

  void fill_lane(std::uint32_t index, Link link, Vec2 apart) {
    ContactBatch& batch = patch_.batches[index / kLanes];
    const std::uint32_t lane = index % kLanes;
    batch.first[lane] = link.first;
    batch.second[lane] = link.second;
    batch.apart_x[lane] = static_cast<float>(apart.x * per_width_);
    batch.apart_y[lane] = static_cast<float>(apart.y * per_width_);
    batch.friction[lane] = std::min(tiling_.build(link.first).friction, tiling_.build(link.second).friction);

    const Body& a = bodies_[link.first];
    const Body& b = bodies_[link.second];
    const auto sign = static_cast<float>(2 * static_cast<int>(a.id > b.id) - 1);
    const Grip* grip = find_grip(a, b.id, common_node(a.tile, b.tile), image_part(model_, apart * sign));
    if (grip == nullptr) return;
    const float x = batch.impulse_x[lane] = grip->force_x * sign * warm_scale_;
    const float y = batch.impulse_y[lane] = grip->force_y * sign * warm_scale_;
    const float drag = batch.drag[lane] = grip->drag * warm_scale_;
    batch.calm_speed[lane] = slice_.plan.calm_speed;
    patch_.last_hits[index] = grip->just_hit ? -1 : kNeverHit;
    if (x == 0 && y == 0) return;
    warm_start(link.first, x, y, drag);
    warm_start(link.second, -x, -y, drag);
  }

  void warm_start(std::uint32_t place, float x, float y, float drag) {
    Mover& mover = slice_.work.movers[place];
    mover.vx += x * mover.inverse_mass;
    mover.vy += y * mover.inverse_mass;
    mover.rim += 2 * drag * mover.inverse_mass;
    slice_.work.coasts[place].airborne = 0;
  }

  /// The shards are still those of the last slice, and nobody writes to them.
  [[nodiscard]] const Grip* find_grip(const Body& body, Party other, Node shard, std::uint16_t part) const {
    const PairSet<Grip>& grips = slice_.grips[shard];
    const auto handle = grips.find({std::min(body.id, other), std::max(body.id, other)},
                                   [part](const Grip& grip) { return grip.part == part; });
    if (handle != PairSet<Grip>::kNone) return &grips[handle];
    const bool may_have_wrapped = shard != kRoot && (model_.box.is_periodic());
    return may_have_wrapped ? find_grip(body, other, kRoot, part) : nullptr;
  }

  /// The body of higher id comes first, so that the parts keep their numbers.
  void add_pair(Link link, Vec2 shift) {
    if (bodies_[link.first].id < bodies_[link.second].id) return add_pair({link.second, link.first}, -shift);
    const Vec2 apart = apart_of(link, shift);
    add_parts({.first = link.first,
               .second = link.second,
               .other = bodies_[link.second].id,
               .part = image_part(model_, apart),
               .shift = shift},
              Outline::of(slice_.species(link.second)), apart, {});
  }

  void add_parts(Joint joint, const Outline& other, Vec2 offset, std::span<const Vec2> shoulders) {
    const OutlineContacts contacts =
        outline_contacts({slice_.species(joint.first), bodies_[joint.first].position}, other, offset, shoulders);
    for (int part = 0; part < contacts.count; ++part, ++joint.part) {
      if (contacts.parts[part].gap < 2 * skin_ + kFrameSkin / per_width_) add_joint(joint);
    }
  }

  void add_joint(Joint joint) {
    const bool fixed = joint.second == kNoPlace;
    const Body& body = bodies_[joint.first];
    joint.friction =
        law_between(model_, slice_.species(joint.first), fixed ? nullptr : &slice_.species(joint.second), joint.other)
            .friction;
    const Node shard = fixed ? body.tile : common_node(body.tile, bodies_[joint.second].tile);
    if (const Grip* grip = find_grip(body, joint.other, shard, joint.part)) {
      joint.touching = true;
      joint.last_hit = grip->just_hit ? -1 : kNeverHit;
      joint.impulse = Vec2{grip->force_x, grip->force_y} * warm_scale_;
      joint.drag = grip->drag * warm_scale_;
    }
    if (joint.impulse != Vec2{}) {
      apply_impulse(slice_, joint, joint.impulse, joint.drag);
      slice_.work.coasts[joint.first].airborne = 0;
      if (!fixed) slice_.work.coasts[joint.second].airborne = 0;
    }
    patch_.joints.push_back(joint);
  }

  Slice& slice_;
  const Model& model_;
  const Tiling& tiling_;
  std::span<const Body> bodies_;
  Node node_;
  Patch& patch_;
  Workspace::Scratch& scratch_;
  double per_width_;
  double skin_;
  float warm_scale_;
};

}  // namespace

void list_contacts(Slice& slice, Node node) { Lister(slice, node).list(); }

}  // namespace carom::contact
