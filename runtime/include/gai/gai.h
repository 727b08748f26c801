// GAI's runtime, for C99 and C++: all that a game needs to run compiled behaviours. <gai/jit.h> adds the
// compiler, and <gai/gai.hpp> wraps both for C++.
//
// The library has no global state. Any number of threads may share a module; a world belongs to one thread
// at a time. A call that can fail returns a gai_status, and no exception ever leaves one.
#pragma once

#include "gai/base.h"
#include "gai/bindings.h"
#include "gai/brains.h"
#include "gai/cells.h"
#include "gai/graphs.h"
#include "gai/module.h"
#include "gai/output.h"
#include "gai/replay.h"
#include "gai/saves.h"
#include "gai/trace.h"
#include "gai/values.h"
#include "gai/world.h"
