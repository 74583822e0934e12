// The names and colours of bodies, kept by ranges of ids so that a million alike cost one entry.
#pragma once

#include <map>
#include <optional>
#include <string>

#include <carom/world.hpp>

namespace carom {

struct Label {
  std::string name;
  std::optional<Color> color;
};

class Labels {
 public:
  void assign(BodyRange bodies, const Label& label) {
    if (bodies.count == 0 || (label.name.empty() && !label.color)) return;
    by_last_id_[bodies.first + bodies.count - 1] = {bodies.first, label};
  }

  /// Gives one body a new label, and leaves the old one to any that shared it.
  void change(BodyId id, const Label& label) {
    if (const auto found = by_last_id_.lower_bound(id); found != by_last_id_.end() && found->second.first <= id) {
      const auto [last, old] = *found;
      by_last_id_.erase(found);
      assign({old.first, id - old.first}, old.label);
      assign({id + 1, last - id}, old.label);
    }
    assign({id, 1}, label);
  }

  /// Frees the label of a removed body, unless others share it.
  void forget(BodyId id) {
    const auto found = by_last_id_.find(id);
    if (found != by_last_id_.end() && found->second.first == id) by_last_id_.erase(found);
  }

  /// Blank for a body that was given neither name nor colour.
  [[nodiscard]] const Label& of(BodyId id) const {
    const auto found = by_last_id_.lower_bound(id);
    return found != by_last_id_.end() && found->second.first <= id ? found->second.label : blank_;
  }

  /// Calls `visit` with each range of ids and its label, in order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [last, entry] : by_last_id_) visit(BodyRange{entry.first, last - entry.first + 1}, entry.label);
  }

 private:
  struct Entry {
    BodyId first = 0;
    Label label;
  };

  std::map<BodyId, Entry> by_last_id_;
  Label blank_;
};

}  // namespace carom
