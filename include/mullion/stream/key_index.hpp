// Finds a partition by its keys: by their hash, or where a key's type has only an order, in a search tree.
#pragma once

#include <mullion/core/buffer.hpp>
#include <mullion/stream/guards.hpp>
#include <mullion/stream/retained.hpp>
#include <mullion/stream/ring.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory_resource>
#include <set>
#include <tuple>

namespace mullion::detail::online {

/// Addresses by their hash codes, in a table that never stops to grow or shrink as a whole. It is many shards of about
/// a thousand entries, each probed linearly. Shards split and merge one at a time, in turn, as in Litwin's linear
/// hashing: of three shards, the routes that end in 00, in 1 and in 10 have one each, and the fourth will take 11.
///
/// A code's high bits choose its slot, so codes that are evenly spread never collide. A shard whose codes crowd
/// together scrambles them by a multiplier of its own.
class ShardedTable {
public:
    explicit ShardedTable(Memory* memory) : first_{Buffer<Slot>(memory)} {}

    /// The address with this code, which is not 0, that `matches`; or null.
    [[nodiscard]] MULLION_INLINE void* find(std::uint32_t code, const auto& matches) const {
        if (size_ == 0) return nullptr;
        const Shard& shard = shards_.empty() ? first_ : shard_of(code);
        for (std::size_t at = shard.home(code); shard.entries[at].code != 0; at = shard.wrapped(at + 1)) {
            if (shard.entries[at].code == code && matches(shard.entries[at].address())) [[likely]]
                return shard.entries[at].address();
        }
        return nullptr;
    }

    /// If it throws, nothing has been added.
    MULLION_NOINLINE void add(std::uint32_t code, void* address) {
        if (size_ >= most_per_shard * shard_count()) split();
        Shard& shard = shard_of(code);
        if (4 * shard.size >= 3 * shard.entries.size() || shard.is_crowded())
            shard = shard.with_room(shard.size).with(shard);
        shard.add({code, std::bit_cast<Slot::Address>(address)});
        ++size_;
    }

    MULLION_NOINLINE void erase(std::uint32_t code, const void* address) noexcept {
        Shard& shard = shard_of(code);
        shard.erase(code, address);
        --size_;
        online::attempt<std::exception>([&] {  // It works as well without shrinking.
            // glibc merges small free blocks only when it is asked for a large one, and then all at once.
            if (size_ % 128 == 127 && first_.entries.memory() == std::pmr::new_delete_resource())
                static_cast<void>(Buffer<std::byte>(2048, first_.entries.memory()));
            if (6 * shard.size + 4 < shard.entries.size()) shard = shard.with_room(shard.size).with(shard);
            if (!shards_.empty() && size_ < most_per_shard / 4 * shard_count()) merge();
        });
    }

    void clear() noexcept {
        first_ = {Buffer<Slot>(first_.entries.memory())};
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
        Buffer<Slot> entries;
        std::uint32_t multiplier = 1;
        std::size_t size = 0;
        std::size_t steps = 0;  ///< How far all its entries are from home.

        [[nodiscard]] std::size_t wrapped(std::size_t at) const { return at & (entries.size() - 1); }
        [[nodiscard]] std::size_t home(std::uint32_t code) const {
            const std::uint32_t scrambled = code * multiplier;
            return static_cast<std::size_t>(std::uint64_t{scrambled} * entries.size() >> 32);
        }

        /// Random codes take half as many steps in a full shard.
        [[nodiscard]] bool is_crowded() const { return steps > 3 * size + 16; }

        /// An empty shard to succeed this one, with room for `count` entries and at least half as many again.
        [[nodiscard]] Shard with_room(std::size_t count) const {
            return {Buffer<Slot>(std::bit_ceil(count + count / 2 + 3), Slot(), entries.memory()),
                    is_crowded() ? static_cast<std::uint32_t>(mixed(multiplier)) | 1 : multiplier};
        }

        /// This shard, with those entries of `other` whose routes have these `bits` under `mask`.
        MULLION_NOINLINE Shard with(const Shard& other, std::uint32_t mask = 0, std::uint32_t bits = 0) && {
            for (const Slot& slot : other.entries) {
                if (slot.code != 0 && (route_of(slot.code) & mask) == bits) add(slot);
            }
            return std::move(*this);
        }

        void add(Slot slot) {
            std::size_t at = home(slot.code);
            for (; entries[at].code != 0; ++steps) at = wrapped(at + 1);
            entries[at] = slot;
            ++size;
        }

        /// Later entries move back into the gap unless that would put them before their home.
        void erase(std::uint32_t code, const void* address) {
            std::size_t gap = home(code);
            for (; entries[gap].code != code || entries[gap].address() != address; --steps) gap = wrapped(gap + 1);
            for (std::size_t at = wrapped(gap + 1); entries[at].code != 0; at = wrapped(at + 1)) {
                if (wrapped(at - home(entries[at].code)) < wrapped(at - gap)) continue;
                steps -= wrapped(at - gap);
                entries[std::exchange(gap, at)] = entries[at];
            }
            entries[gap].code = 0;
            --size;
        }
    };

    /// Its low bits choose the shard.
    static MULLION_INLINE std::uint32_t route_of(std::uint32_t code) {
        return static_cast<std::uint32_t>((code ^ code >> 15) * std::uint64_t{0xd6e8'feb8'6659'fd93} >> 32);
    }

    [[nodiscard]] std::uint32_t shard_count() const { return shards_.size() + 1; }
    [[nodiscard]] MULLION_INLINE Shard& numbered(std::uint32_t number) const {
        return const_cast<Shard&>(number == 0 ? first_ : shards_[number - 1]);
    }

    [[nodiscard]] MULLION_INLINE Shard& shard_of(std::uint32_t code) const {
        const std::uint32_t mask = ~std::uint32_t{0} >> std::countl_zero(shard_count());
        const std::uint32_t route = route_of(code) & mask;
        return numbered(route & mask >> (route >= shard_count() ? 1 : 0));
    }

    void split() {
        const std::uint32_t bit = std::bit_floor(shard_count());
        const std::uint32_t from = shard_count() - bit;
        const Shard& old = numbered(from);
        const auto moving = static_cast<std::size_t>(std::ranges::count_if(
            old.entries, [=](const Slot& slot) { return slot.code != 0 && (route_of(slot.code) & bit) != 0; }));
        Shard staying = old.with_room(old.size - moving).with(old, bit, 0);
        shards_.push(old.with_room(moving).with(old, bit, bit), first_.entries.memory());
        numbered(from) = std::move(staying);
    }

    void merge() {
        const std::uint32_t last = shard_count() - 1;
        Shard& into = numbered(last - std::bit_floor(last));
        into = into.with_room(into.size + numbered(last).size).with(into).with(numbered(last));
        shards_.truncate(last - 1);
    }

    Shard first_;
    Ring<Shard> shards_;  ///< The others.
    std::size_t size_ = 0;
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
    /// By the golden ratio, keys that count up are spread almost evenly.
    static MULLION_INLINE std::uint32_t code_of(const auto& keys) {
        std::uint64_t all = 0;
        [[maybe_unused]] const auto add = [&](std::uint64_t bits) {
            all = (all ^ all >> 32 ^ bits ^ bits >> 32) * 0x9e37'79b9'7f4a'7c15;
        };
        std::apply([&](const auto&... key) { (add(hash_of(key)), ...); }, keys);
        return static_cast<std::uint32_t>(all >> 32) | 1;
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
