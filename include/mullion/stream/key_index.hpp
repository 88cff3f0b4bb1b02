// Finds a partition by its keys: by their hash, or where a key's type has only an order, in a search tree.
#pragma once

#include <mullion/stream/guards.hpp>
#include <mullion/stream/retained.hpp>
#include <mullion/stream/ring.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <new>
#include <set>
#include <tuple>

namespace mullion::detail::online {

/// Addresses by their hash codes, in a table that never stops to grow or shrink as a whole. It is many shards of about
/// a thousand entries, each probed linearly. A code's low bits choose its shard, and shards split and merge one at a
/// time, in turn, as in Litwin's linear hashing: of three shards, the codes that end in 00, 01 or 11, and 10 have one
/// each, and the fourth will take 11.
class ShardedTable {
public:
    explicit ShardedTable(Memory* memory) : memory_(memory) {}

    /// The address with this code, which is not 0, that `matches`; or null.
    [[nodiscard]] MULLION_INLINE void* find(std::uint32_t code, const auto& matches) const {
        if (size_ == 0) return nullptr;
        const Shard& shard = shards_[shard_of(code)];
        std::size_t at = shard.home(code);
        // An entry is seldom more than two slots from home, and those steps take no branch.
        const std::size_t past_first = shard.slots[at].code != code;
        const std::size_t past_second = past_first & std::size_t{shard.slots[shard.wrapped(at + 1)].code != code};
        const Slot& likely = shard.slots[shard.wrapped(at + past_first + past_second)];
        if (likely.code == code && matches(likely.address())) [[likely]]
            return likely.address();
        for (; shard.slots[at].code != 0; at = shard.wrapped(at + 1)) {
            if (shard.slots[at].code == code && matches(shard.slots[at].address())) return shard.slots[at].address();
        }
        return nullptr;
    }

    /// If it throws, nothing has been added.
    MULLION_NOINLINE void add(std::uint32_t code, void* address) {
        if (shards_.empty()) shards_.push(Shard(0, memory_), memory_);
        if (size_ >= most_per_shard * shards_.size()) split();
        Shard& shard = shards_[shard_of(code)];
        if (4 * shard.size >= 3 * shard.slots.size()) shard = Shard(shard.size, memory_).with(shard);
        shard.add({code, std::bit_cast<Slot::Address>(address)});
        ++size_;
    }

    MULLION_NOINLINE void erase(std::uint32_t code, const void* address) noexcept {
        Shard& shard = shards_[shard_of(code)];
        shard.erase(code, address);
        --size_;
        online::attempt<std::bad_alloc>([&] {  // It works as well without shrinking.
            if (6 * shard.size + 4 < shard.slots.size()) shard = Shard(shard.size, memory_).with(shard);
            if (shards_.size() > 1 && size_ < most_per_shard / 4 * shards_.size()) merge();
        });
    }

    void clear() noexcept {
        shards_ = {};
        size_ = 0;
    }

private:
    static constexpr std::size_t most_per_shard = 1024;  ///< On average.

    struct Slot {
        using Address = std::array<std::byte, sizeof(void*)>;  // Which needs no padding.

        std::uint32_t code;  ///< 0 if it is empty.
        Address bytes;

        [[nodiscard]] void* address() const { return std::bit_cast<void*>(bytes); }
    };

    struct Shard {
        Buffer<Slot> slots;
        std::size_t size = 0;

        /// With room for `count` entries and at least half as many again.
        Shard(std::size_t count, Memory* memory) : slots(std::bit_ceil(count + count / 2 + 3), Slot(), memory) {}

        [[nodiscard]] std::size_t wrapped(std::size_t at) const { return at & (slots.size() - 1); }
        [[nodiscard]] std::size_t home(std::uint32_t code) const {
            return static_cast<std::size_t>(std::uint64_t{code} * slots.size() >> 32);
        }

        void add(Slot slot) {
            std::size_t at = home(slot.code);
            while (slots[at].code != 0) at = wrapped(at + 1);
            slots[at] = slot;
            ++size;
        }

        /// This shard, with those entries of `other` whose codes have these `bits` under `mask`.
        MULLION_NOINLINE Shard with(const Shard& other, std::uint32_t mask = 0, std::uint32_t bits = 0) && {
            for (const Slot& slot : other.slots) {
                if (slot.code != 0 && (slot.code & mask) == bits) add(slot);
            }
            return std::move(*this);
        }

        /// Later entries move back into the gap unless that would put them before their home.
        void erase(std::uint32_t code, const void* address) {
            std::size_t gap = home(code);
            while (slots[gap].code != code || slots[gap].address() != address) gap = wrapped(gap + 1);
            for (std::size_t at = wrapped(gap + 1); slots[at].code != 0; at = wrapped(at + 1)) {
                if (wrapped(at - home(slots[at].code)) >= wrapped(at - gap)) slots[std::exchange(gap, at)] = slots[at];
            }
            slots[gap].code = 0;
            --size;
        }
    };

    [[nodiscard]] MULLION_INLINE std::uint32_t shard_of(std::uint32_t code) const {
        const std::uint32_t mask = ~std::uint32_t{0} >> std::countl_zero(shards_.size());
        return code & mask >> ((code & mask) >= shards_.size() ? 1 : 0);
    }

    void split() {
        const std::uint32_t bit = std::bit_floor(shards_.size());
        const std::uint32_t from = shards_.size() - bit;
        const Shard& old = shards_[from];
        const auto moving = static_cast<std::size_t>(
            std::ranges::count_if(old.slots, [=](const Slot& slot) { return (slot.code & bit) != 0; }));
        Shard staying = Shard(old.size - moving, memory_).with(old, bit, 0);
        shards_.push(Shard(moving, memory_).with(old, bit, bit), memory_);
        shards_[from] = std::move(staying);
    }

    void merge() {
        const std::uint32_t last = shards_.size() - 1;
        Shard& into = shards_[last - std::bit_floor(last)];
        into = Shard(into.size + shards_[last].size, memory_).with(into).with(shards_[last]);
        shards_.truncate(last);
    }

    Ring<Shard> shards_;
    std::size_t size_ = 0;
    Memory* memory_;
};

// Both indexes point to objects of type `T` by their `keys`, and find one by any tuple of such keys, retained or not.

template <class T>
class HashIndex {
public:
    explicit HashIndex(Memory* memory) : table_(memory) {}

    /// Null if there is none.
    [[nodiscard]] MULLION_INLINE T* find(const auto& keys) const {
        return static_cast<T*>(table_.find(code_of(keys), [&](const void* other) {
            return online::compare_keys(keys, static_cast<const T*>(other)->keys, nullptr) == 0;
        }));
    }

    void add(T& object) { table_.add(code_of(object.keys), &object); }
    void erase(T& object) { table_.erase(code_of(object.keys), &object); }
    void clear() { table_.clear(); }

private:
    static MULLION_INLINE std::uint32_t code_of(const auto& keys) {
        std::uint64_t all = 0;
        std::apply([&](const auto&... key) { ((all = mixed(all ^ hash_of(key))), ...); }, keys);
        return std::max(static_cast<std::uint32_t>(all >> 32), std::uint32_t{1});
    }

    ShardedTable table_;
};

template <class T>
class TreeIndex {
public:
    explicit TreeIndex(Memory* memory) : tree_(memory) {}

    [[nodiscard]] T* find(const auto& keys) const {
        const auto found = tree_.find(keys);
        return found != tree_.end() ? *found : nullptr;
    }

    void add(T& object) { tree_.insert(&object); }
    void erase(T& object) { tree_.erase(&object); }
    void clear() { tree_.clear(); }

private:
    struct Before {
        using is_transparent = void;

        static const auto& keys_of(T* const& object) { return object->keys; }
        static const auto& keys_of(const auto& keys) { return keys; }  // NOLINT(*-return-const-ref-from-parameter)

        bool operator()(const auto& a, const auto& b) const {
            return online::compare_keys(keys_of(a), keys_of(b), nullptr) < 0;
        }
    };

    std::pmr::set<T*, Before> tree_;
};

template <class T, class... Values>
using KeyIndex = std::conditional_t<(Hashable<Values> && ...), HashIndex<T>, TreeIndex<T>>;

}  // namespace mullion::detail::online
