// The engine's data as the JavaScript values that ../worker/types.js describes.
#pragma once

#include <emscripten/val.h>

#include <initializer_list>
#include <span>
#include <utility>

#include <carom/summary.hpp>

#include "frames/frame.hpp"
#include "scene/document.hpp"

namespace carom::play {

using emscripten::val;

val object(std::initializer_list<std::pair<const char*, val>> fields);

template <class Items, class ValueOf>
val list_of(const Items& items, const ValueOf& value_of) {
  val list = val::array();
  for (const auto& item : items) list.call<void>("push", value_of(item));
  return list;
}

val setting_value(const frames::Setting& setting);
val totals_value(const frames::Frame& frame);
/// Without the setting.
val state_value(const frames::Frame& frame);
val chains_value(std::span<const frames::ChainLink> links);
val sensor_value(const SensorCount& count);
val outline_value(const toml::node& node);

}  // namespace carom::play
