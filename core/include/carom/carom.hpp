// Carom: very many colliding balls in the plane. This header brings in the whole library.
#pragma once

#include <carom/definitions.hpp>
#include <carom/errors.hpp>
#include <carom/load.hpp>
#include <carom/measure.hpp>
#include <carom/pressure.hpp>
#include <carom/recorder.hpp>
#include <carom/summary.hpp>
#include <carom/vec2.hpp>
#include <carom/world.hpp>
