// The one place where topleft starts threads.
#pragma once

#include <functional>

namespace topleft {

// Calls task(0) to task(count - 1), on up to `count` threads, and returns when all have. Tasks do not throw
// and do not wait for each other, so running them one after another is correct too.
using ParallelFor = std::function<void(int count, const std::function<void(int)>& task)>;

int core_count();
// What an option for threads means: the number asked for, or one per core for 0.
inline int thread_count(int asked) { return asked > 0 ? asked : core_count(); }

// Calls body(item, worker) for every item below `count`. Items are handed out in order to at most `threads`
// workers, numbered from 0, in the standard float mode. If bodies throw, no more items start, and the
// exception of the lowest item is rethrown. An empty `host` means OpenMP.
void parallel_for(int count, int threads, const std::function<void(int item, int worker)>& body,
                  const ParallelFor& host = {});

}  // namespace topleft
