// The whole typed API. It needs only the standard library.
#pragma once

#include <mullion/call/operators.hpp>
#include <mullion/call/query.hpp>
#include <mullion/column/adaptors.hpp>
#include <mullion/column/column.hpp>
#include <mullion/column/transform.hpp>
#include <mullion/core/error.hpp>
#include <mullion/core/options.hpp>
#include <mullion/core/time_zone.hpp>
#include <mullion/evaluate/evaluate.hpp>
#include <mullion/evaluate/explain.hpp>
#include <mullion/evaluate/partitioner.hpp>
#include <mullion/evaluate/sort_in_place.hpp>
#include <mullion/evaluate/top_n.hpp>
#include <mullion/functions/aggregate.hpp>
#include <mullion/functions/bits.hpp>
#include <mullion/functions/borrowing.hpp>
#include <mullion/functions/collect.hpp>
#include <mullion/functions/count.hpp>
#include <mullion/functions/ewma.hpp>
#include <mullion/functions/extreme.hpp>
#include <mullion/functions/extreme_position.hpp>
#include <mullion/functions/interpolate.hpp>
#include <mullion/functions/mad.hpp>
#include <mullion/functions/map.hpp>
#include <mullion/functions/mode.hpp>
#include <mullion/functions/moments.hpp>
#include <mullion/functions/offset.hpp>
#include <mullion/functions/precompiled.hpp>
#include <mullion/functions/quantile.hpp>
#include <mullion/functions/ranking.hpp>
#include <mullion/functions/regression.hpp>
#include <mullion/functions/scan.hpp>
#include <mullion/functions/session.hpp>
#include <mullion/functions/sum.hpp>
#include <mullion/functions/value.hpp>
#include <mullion/window/frame.hpp>
#include <mullion/window/window_spec.hpp>

#ifndef MULLION_COMPILED
#include <mullion/compiled/engine.hpp>
#endif
