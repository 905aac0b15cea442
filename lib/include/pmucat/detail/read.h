/* The inline counter read behind <pmucat/group.h> and <pmucat/group.hpp>, in C99 that is also C++.
 * Do not use these names. They are compiled into programs, so the layout and the exported call never change. */
#ifndef PMUCAT_DETAIL_READ_H
#define PMUCAT_DETAIL_READ_H

#include <linux/perf_event.h>
#include <pmucat/error.h>
#include <stdint.h>

#define PMUCAT_GROUP_MAX_SIZE 64

#ifdef __cplusplus
#define PMUCAT_INLINE inline __attribute__((always_inline))
extern "C" {
#else
#define PMUCAT_INLINE static inline __attribute__((always_inline))
#endif

typedef struct pmucat_detail_slot {
  uintptr_t thread;
  const volatile struct perf_event_mmap_page* page;
} pmucat_detail_slot;

/* The kernel fills this memory with zeros in a forked child. So one comparison of `thread` turns away another thread,
 * a child, an index past the end and a counter with no page. */
typedef struct pmucat_detail_reader {
  pmucat_detail_slot slots[PMUCAT_GROUP_MAX_SIZE];
  size_t size;
} pmucat_detail_reader;

/* Reads the counter `index` by read(2) or a guarded read. With `all`, reads every counter into the `index` values. */
PMUCAT_API __attribute__((cold)) int pmucat_detail_read_slowly(const pmucat_detail_reader* reader, int all,
                                                               size_t index, uint64_t* values, pmucat_error* error);

/* For each architecture: a non-zero number for the calling thread, a barrier that waits for earlier instructions and
 * holds back later ones, and the counter for a page's `index`, which returns 0 if there is none to read. */
#if defined(__x86_64__) && defined(__LP64__)

PMUCAT_INLINE uintptr_t pmucat_detail_thread(void) {
  uintptr_t self;
  /* Volatile, since a coroutine may go on in another thread. */
  __asm__ __volatile__("mov {%%fs:0, %0|%0, qword ptr fs:[0]}" : "=r"(self));
  return self;
}

PMUCAT_INLINE void pmucat_detail_serialize(void) { __asm__ __volatile__("lfence" ::: "memory"); }

/* Such a counter holds several topdown ratios, which only the kernel can turn into counts. */
PMUCAT_INLINE int pmucat_detail_is_packed(uint32_t index) { return index != 0 && ((index - 1) & 1U << 29) != 0; }

PMUCAT_INLINE int pmucat_detail_read_register(uint32_t index, uint64_t* raw) {
  uint64_t low, high;
  if (index == 0 || pmucat_detail_is_packed(index)) return 0;
  __asm__ __volatile__("rdpmc" : "=a"(low), "=d"(high) : "c"(index - 1));
  *raw = high << 32 | low;
  return 1;
}

#elif defined(__aarch64__)

PMUCAT_INLINE uintptr_t pmucat_detail_thread(void) {
  uintptr_t self;
  __asm__ __volatile__("mrs %0, tpidr_el0" : "=r"(self));
  return self;
}

PMUCAT_INLINE void pmucat_detail_serialize(void) { __asm__ __volatile__("isb" ::: "memory"); }

/* clang-format off */
#define PMUCAT_DETAIL_MRS(n) case (n) + 1: __asm__ __volatile__("mrs %0, pmevcntr" #n "_el0" : "=r"(*raw)); return 1;
PMUCAT_INLINE int pmucat_detail_read_register(uint32_t index, uint64_t* raw) {
  switch (index) {
    PMUCAT_DETAIL_MRS(0) PMUCAT_DETAIL_MRS(1) PMUCAT_DETAIL_MRS(2) PMUCAT_DETAIL_MRS(3) PMUCAT_DETAIL_MRS(4)
    PMUCAT_DETAIL_MRS(5) PMUCAT_DETAIL_MRS(6) PMUCAT_DETAIL_MRS(7) PMUCAT_DETAIL_MRS(8) PMUCAT_DETAIL_MRS(9)
    PMUCAT_DETAIL_MRS(10) PMUCAT_DETAIL_MRS(11) PMUCAT_DETAIL_MRS(12) PMUCAT_DETAIL_MRS(13) PMUCAT_DETAIL_MRS(14)
    PMUCAT_DETAIL_MRS(15) PMUCAT_DETAIL_MRS(16) PMUCAT_DETAIL_MRS(17) PMUCAT_DETAIL_MRS(18) PMUCAT_DETAIL_MRS(19)
    PMUCAT_DETAIL_MRS(20) PMUCAT_DETAIL_MRS(21) PMUCAT_DETAIL_MRS(22) PMUCAT_DETAIL_MRS(23) PMUCAT_DETAIL_MRS(24)
    PMUCAT_DETAIL_MRS(25) PMUCAT_DETAIL_MRS(26) PMUCAT_DETAIL_MRS(27) PMUCAT_DETAIL_MRS(28) PMUCAT_DETAIL_MRS(29)
    PMUCAT_DETAIL_MRS(30)
    case 32: __asm__ __volatile__("mrs %0, pmccntr_el0" : "=r"(*raw)); return 1;
    default: return 0;
  }
}
#undef PMUCAT_DETAIL_MRS
/* clang-format on */

#else

PMUCAT_INLINE uintptr_t pmucat_detail_thread(void) { return 1; }

PMUCAT_INLINE void pmucat_detail_serialize(void) { __sync_synchronize(); }

PMUCAT_INLINE int pmucat_detail_read_register(uint32_t index, uint64_t* raw) {
  (void)index;
  (void)raw;
  return 0;
}

#endif

/* Returns 0, and writes nothing, if this read needs the kernel. */
PMUCAT_INLINE int pmucat_detail_read_slot(const pmucat_detail_slot* slot, uint64_t* value) {
  const volatile struct perf_event_mmap_page* page = slot->page;
  uint64_t raw = 0, offset;
  uint32_t lock, shift;
  if (__builtin_expect(slot->thread != pmucat_detail_thread(), 0)) return 0;
  do {
    /* The kernel writes the page on this CPU, so it is enough that the compiler keeps volatile accesses in order. */
    lock = page->lock;
    if (__builtin_expect(!page->cap_user_rdpmc || !pmucat_detail_read_register(page->index, &raw), 0)) return 0;
    shift = 64U - page->pmc_width;
    offset = (uint64_t)page->offset;
  } while (__builtin_expect(page->lock != lock, 0));
  *value = offset + (uint64_t)((int64_t)(raw << shift) >> shift);
  return 1;
}

PMUCAT_INLINE int pmucat_detail_read(const pmucat_detail_reader* reader, size_t index, uint64_t* value,
                                     pmucat_error* error) {
  uint64_t slow; /* Of its own, so that the caller's value can stay in a register */
  int code;
  /* Keeps the caller's loads and stores on their side of the read. */
  __asm__ __volatile__("" ::: "memory");
  if (__builtin_expect(index < PMUCAT_GROUP_MAX_SIZE && pmucat_detail_read_slot(&reader->slots[index], value), 1)) {
    __asm__ __volatile__("" ::: "memory");
    return PMUCAT_OK;
  }
  code = pmucat_detail_read_slowly(reader, 0, index, &slow, error);
  if (code == PMUCAT_OK) *value = slow;
  return code;
}

PMUCAT_INLINE int pmucat_detail_read_all(const pmucat_detail_reader* reader, uint64_t* values, size_t count,
                                         pmucat_error* error) {
  const size_t size = reader->size;
  size_t done = 0;
  __asm__ __volatile__("" ::: "memory");
  if (count >= size) {
    while (done < size && pmucat_detail_read_slot(&reader->slots[done], &values[done])) ++done;
  }
  __asm__ __volatile__("" ::: "memory");
  if (__builtin_expect(done == size && size != 0, 1)) return PMUCAT_OK;
  return pmucat_detail_read_slowly(reader, 1, count, values, error);
}

PMUCAT_INLINE int pmucat_detail_read_since(const pmucat_detail_reader* reader, const uint64_t* start, uint64_t* values,
                                           size_t count, pmucat_error* error) {
  uint64_t now[PMUCAT_GROUP_MAX_SIZE]; /* `start` and `values` may be the same array */
  const size_t size = reader->size;
  const int code = pmucat_detail_read_all(reader, now, count, error);
  for (size_t i = 0; code == PMUCAT_OK && i < size; ++i) values[i] = now[i] - start[i];
  return code;
}

#ifdef __cplusplus
}
#endif

#endif
