// The timing and the inputs of the MLIR side: the twin of the `harness` crate.
#pragma once

#include <barrier>
#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace harness {

// By name, a function that does the work once and returns nanoseconds per item.
using Rows = std::map<std::string, double (*)()>;

inline Rows &allRows() {
  static Rows rows;
  return rows;
}

// Each topic's file adds its rows through a static one of these.
struct Topic {
  explicit Topic(Rows rows) { allRows().merge(rows); }
};

// Passes a value through memory that the optimiser cannot see into, as Rust's `black_box` does.
template <class T> T blackBox(T value) {
  asm volatile("" : : "r"(&value) : "memory");
  return value;
}

template <class Work> double time(size_t items, Work work) {
  auto start = std::chrono::steady_clock::now();
  work();
  std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - start;
  return elapsed.count() / items;
}

constexpr size_t rounds = 10000;

template <class Key, class Get>
[[gnu::noinline]] void sweep(const std::vector<Key> &keys, size_t count, const Get &get) {
  for (size_t round = 0; round < count; ++round)
    for (const Key &key : keys)
      blackBox(get(*blackBox(&key)));
}

template <class Key, class Get> double misses(const std::vector<Key> &keys, Get get) {
  return time(keys.size(), [&] { sweep(keys, 1, get); });
}

template <class Key, class Get> double hits(const std::vector<Key> &keys, Get get) {
  sweep(keys, rounds / 10, get);
  return time(keys.size() * rounds, [&] { sweep(keys, rounds, get); });
}

template <class Key, class Get> double hitsFromTwoThreads(const std::vector<Key> &keys, Get get) {
  std::barrier barrier(2);
  auto warmUp = [&] {
    sweep(keys, rounds / 10, get);
    barrier.arrive_and_wait();
  };
  sweep(keys, 1, get);
  std::thread other([&] {
    warmUp();
    sweep(keys, rounds, get);
  });
  warmUp();
  return time(2 * keys.size() * rounds, [&] {
    sweep(keys, rounds, get);
    other.join();
  });
}

constexpr size_t chainLength = 1'000'000, useCount = 100'000;

template <class Work> double repeated(size_t count, size_t items, Work work) {
  work();
  return time(count * items, [&] {
    for (size_t round = 0; round < count; ++round)
      work();
  });
}

namespace keys {

constexpr size_t hot = 1024, fresh = 1'000'000;

inline std::vector<std::vector<int64_t>> shapes(size_t count) {
  std::vector<std::vector<int64_t>> all;
  for (size_t index = 0; index < count; ++index) {
    int64_t sizes[] = {int64_t(index) + 1, 3, 224, 224};
    all.emplace_back(sizes, sizes + 1 + index % 4);
  }
  return all;
}

inline std::vector<std::string> names(size_t count) {
  const char *stems[] = {"v", "value_", "block_argument_", "model.encoder.attention."};
  std::vector<std::string> all;
  for (size_t index = 0; index < count; ++index)
    all.push_back(stems[index % 4] + std::to_string(index));
  return all;
}

inline std::vector<int64_t> integers(size_t count) {
  std::vector<int64_t> all;
  for (size_t index = 0; index < count; ++index)
    all.push_back(int64_t(index) * 37 - 1000);
  return all;
}

} // namespace keys
} // namespace harness
