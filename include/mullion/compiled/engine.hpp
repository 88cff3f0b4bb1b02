// The definitions of the engine's entry points.
#pragma once

#include <mullion/algorithms/rank_by_sorting.hpp>
#include <mullion/core/run_together.hpp>
#include <mullion/functions/precompiled.hpp>
#include <mullion/keys/compare.hpp>
#include <mullion/keys/numbering.hpp>
#include <mullion/keys/text_ranks.hpp>
#include <mullion/partition/arrange.hpp>
#include <mullion/partition/top_rows.hpp>
#include <mullion/plan/run.hpp>
#include <mullion/plan/schedule.hpp>
#include <mullion/sweep/find_frames.hpp>
#include <mullion/sweep/load.hpp>
#include <mullion/sweep/pipeline.hpp>
#include <mullion/sweep/write_back.hpp>

#ifdef MULLION_COMPILED
// NOLINTNEXTLINE(cppcoreguidelines-virtual-class-destructor): a function is never deleted through a base.
MULLION_COMMON_FUNCTIONS(template)
#endif
