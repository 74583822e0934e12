// Python's values to the library's and back.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <functional>

#include <carom/carom.hpp>

#include "scene/table_reader.hpp"

namespace carom::python {

namespace nb = nanobind;

template <class Number, class... Shape>
using Input = nb::ndarray<const Number, nb::c_contig, nb::device::cpu, Shape...>;
using Pairs = Input<double, nb::shape<-1, 2>>;
using Column = Input<double, nb::ndim<1>>;

/// Reads the keys of a scene's table from a dict, with the scene reader, so that both know the same keys.
void read_dict(const nb::dict& keys, const std::function<void(TableReader&)>& read);

template <class Definition>
Definition definition_from(const nb::dict& keys) {
  Definition definition;
  read_dict(keys, [&](TableReader& table) { table.read_keys(definition); });
  return definition;
}

template <HasKeys Definition>
nb::dict dict_of(const Definition& definition);

/// A key's value as read_dict() takes it.
template <class Value>
nb::object object_of(const Value& value) {
  if constexpr (HasKeys<Value>) {
    if constexpr (std::equality_comparable<Value>) {
      if (value == Value{}) return nb::none();
    }
    return dict_of(value);
  } else if constexpr (HasWords<Value>) {
    return nb::str(word_of(value).data(), word_of(value).size());
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return nb::cast(value);
  } else if constexpr (requires { value.has_value(); }) {
    return value ? object_of(*value) : nb::none();
  } else {
    const auto& [first, second] = value;
    return nb::make_tuple(object_of(first), object_of(second));
  }
}

template <HasKeys Definition>
nb::dict dict_of(const Definition& definition) {
  nb::dict keys;
  for_each_key<Definition>(
      [&](const auto& key) { keys[nb::str(key.name.data(), key.name.size())] = object_of(definition.*key.member); });
  return keys;
}

/// Copies of `common` that differ by the named columns.
std::vector<Ball> balls_from(const Ball& common, const Pairs& positions, const Pairs& velocities,
                             const nb::dict& columns);

/// A NumPy array that owns `values`, each of which is one `Number` or a row of them.
template <class Number, class Value>
nb::object array_of(std::vector<Value> values) {
  constexpr bool kIsPair = std::is_same_v<Value, Vec2>;
  values.reserve(1);  // Even an empty array needs an address.
  auto held = std::make_unique<std::vector<Value>>(std::move(values));
  const std::array<std::size_t, 2> shape{held->size(), 2};
  const nb::capsule owner(held.get(), [](void* vector) noexcept { delete static_cast<std::vector<Value>*>(vector); });
  return nb::cast(nb::ndarray<nb::numpy, Number>(held.release()->data(), kIsPair ? 2 : 1, shape.data(), owner));
}

}  // namespace carom::python
