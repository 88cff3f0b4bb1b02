// Finds a partition by its keys: by their hash, or where a key's type has only an order, in a search tree.
#pragma once

#include <mullion/stream/kept.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory_resource>
#include <tuple>
#include <utility>

namespace mullion::detail::online {

// Both hold a `T` for each tuple of the elements of `Readers`, at an address that lasts. They are given any tuple of
// such elements, kept or not. A copy uses the same memory resource.

/// Open addressing with linear probing. The hashes lie apart, so a probe reads no partition but the one it finds.
template <class T, class... Readers>
class HashedPartitions {
public:
    explicit HashedPartitions(Memory* memory) : hashes_(memory), nodes_(memory) {}

    HashedPartitions(const HashedPartitions& other) : HashedPartitions(other.memory()) {
        rehash(other.hashes_.size());
        for (std::size_t slot = 0; slot < hashes_.size(); ++slot) {
            if (other.hashes_[slot] != 0) fill(slot, other.hashes_[slot], *other.nodes_[slot]);
        }
    }

    HashedPartitions(HashedPartitions&& other) noexcept
        : hashes_(std::move(other.hashes_)), nodes_(std::move(other.nodes_)), size_(std::exchange(other.size_, 0)) {}

    HashedPartitions& operator=(const HashedPartitions&) = delete;
    HashedPartitions& operator=(HashedPartitions&&) = delete;
    ~HashedPartitions() { clear(); }

    [[nodiscard]] std::size_t size() const { return size_; }

    /// Null if there is none.
    [[nodiscard]] MULLION_INLINE T* find(const auto& keys) const {
        if (size_ == 0) return nullptr;
        const std::size_t slot = slot_of(keys, hash(keys));
        return hashes_[slot] != 0 ? &nodes_[slot]->value : nullptr;
    }

    /// For keys that have none yet.
    MULLION_NOINLINE T* add(const auto& keys) {
        if (4 * size_ >= 3 * hashes_.size()) rehash(std::max<std::size_t>(2 * hashes_.size(), 4));
        const std::uint32_t code = hash(keys);
        return &fill(slot_of(keys, code), code, Node{online::keep_keys<Readers...>(keys, memory()), T()})->value;
    }

    /// For keys that have one.
    void erase(const auto& keys) { vacate(slot_of(keys, hash(keys))); }

    void erase_if(const auto& test) {
        for (std::size_t slot = 0; slot < hashes_.size(); ++slot) {
            while (hashes_[slot] != 0 && test(nodes_[slot]->value)) vacate(slot);
        }
    }

    void clear() {
        for (std::size_t slot = 0; slot < hashes_.size(); ++slot) {
            if (hashes_[slot] != 0) allocator().delete_object(nodes_[slot]);
        }
        hashes_ = Buffer<std::uint32_t>(memory());
        nodes_ = Buffer<Node*>(memory());
        size_ = 0;
    }

private:
    struct Node {
        [[no_unique_address]] KeptKeys<Readers...> keys;
        T value;
    };

    [[nodiscard]] Memory* memory() const { return hashes_.memory(); }
    [[nodiscard]] std::pmr::polymorphic_allocator<> allocator() const { return memory(); }
    [[nodiscard]] std::size_t wrapped(std::size_t slot) const { return slot & (hashes_.size() - 1); }

    /// Never 0, which marks an empty slot. Its high bits choose the slot, and by the golden ratio they spread keys that
    /// count up almost evenly.
    static MULLION_INLINE std::uint32_t hash(const auto& keys) {
        std::uint64_t all = 0;
        [[maybe_unused]] const auto add = [&](std::uint64_t bits) {
            all = (all ^ all >> 32 ^ bits ^ bits >> 32) * 0x9e37'79b9'7f4a'7c15;
        };
        std::apply([&](const auto&... key) { (add(hash_of(key)), ...); }, keys);
        return static_cast<std::uint32_t>(all >> 32) | 1;
    }

    static std::size_t home(std::uint32_t code, std::size_t slot_count) {
        return static_cast<std::size_t>(std::uint64_t{code} * slot_count >> 32);
    }

    /// Where `keys` are, or else the empty slot where they belong.
    [[nodiscard]] MULLION_INLINE std::size_t slot_of(const auto& keys, std::uint32_t code) const {
        for (std::size_t slot = home(code, hashes_.size());; slot = wrapped(slot + 1)) {
            if (hashes_[slot] == code ? online::compare_keys(keys, nodes_[slot]->keys, nullptr) == 0
                                      : hashes_[slot] == 0)
                return slot;
        }
    }

    template <class Made>
    Node* fill(std::size_t slot, std::uint32_t code, Made&& node) {
        nodes_[slot] = allocator().template new_object<Node>(std::forward<Made>(node));
        hashes_[slot] = code;
        ++size_;
        return nodes_[slot];
    }

    /// Later entries move back into the gap unless that would put them before their own slot.
    void vacate(std::size_t gap) {
        allocator().delete_object(nodes_[gap]);
        --size_;
        for (std::size_t slot = wrapped(gap + 1); hashes_[slot] != 0; slot = wrapped(slot + 1)) {
            if (wrapped(slot - home(hashes_[slot], hashes_.size())) < wrapped(slot - gap)) continue;
            hashes_[gap] = hashes_[slot];
            nodes_[std::exchange(gap, slot)] = nodes_[slot];
        }
        hashes_[gap] = 0;
    }

    void rehash(std::size_t slot_count) {
        Buffer<std::uint32_t> hashes(slot_count, 0, memory());
        Buffer<Node*> nodes(slot_count, memory());
        for (std::size_t old = 0; old < hashes_.size(); ++old) {
            if (hashes_[old] == 0) continue;
            std::size_t slot = home(hashes_[old], slot_count);
            while (hashes[slot] != 0) slot = (slot + 1) & (slot_count - 1);
            hashes[slot] = hashes_[old];
            nodes[slot] = nodes_[old];
        }
        hashes_ = std::move(hashes);
        nodes_ = std::move(nodes);
    }

    Buffer<std::uint32_t> hashes_;
    Buffer<Node*> nodes_;
    std::size_t size_ = 0;
};

template <class T, class... Readers>
class SortedPartitions {
public:
    explicit SortedPartitions(Memory* memory) : map_(memory) {}
    SortedPartitions(const SortedPartitions& other) : map_(other.map_, other.map_.get_allocator()) {}
    SortedPartitions(SortedPartitions&&) noexcept = default;
    SortedPartitions& operator=(const SortedPartitions&) = delete;
    SortedPartitions& operator=(SortedPartitions&&) = delete;
    ~SortedPartitions() = default;

    [[nodiscard]] std::size_t size() const { return map_.size(); }

    [[nodiscard]] T* find(const auto& keys) const {
        const auto found = map_.find(keys);
        return found != map_.end() ? &found->second : nullptr;
    }

    T* add(const auto& keys) { return &map_[online::keep_keys<Readers...>(keys, map_.get_allocator().resource())]; }
    void erase(const auto& keys) { map_.erase(map_.find(keys)); }
    void erase_if(const auto& test) {
        std::erase_if(map_, [&](const auto& entry) { return test(entry.second); });
    }
    void clear() { map_.clear(); }

private:
    struct Before {
        using is_transparent = void;
        bool operator()(const auto& a, const auto& b) const { return online::compare_keys(a, b, nullptr) < 0; }
    };

    mutable std::pmr::map<KeptKeys<Readers...>, T, Before> map_;
};

template <class T, class... Readers>
using Partitions = std::conditional_t<(Hashable<typename Readers::Value> && ...), HashedPartitions<T, Readers...>,
                                      SortedPartitions<T, Readers...>>;

}  // namespace mullion::detail::online
