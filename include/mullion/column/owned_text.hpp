// How a text result owns its bytes without a copy of a long value for each row that holds it.
#pragma once

#include <mullion/core/buffer.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace mullion::detail {

/// Immutable, so the copies of a column share it.
using OwnedText = std::shared_ptr<const Buffer<char>>;

/// Copies the bytes behind `views` and points the views at the copy. Views of the same long value still share it.
template <class View>
OwnedText own_text(Buffer<View>& views) {
    using Byte = typename View::value_type;
    Memory* memory = views.memory();
    constexpr std::size_t longest_repeated = 256;
    const auto identity = [](std::string_view view) { return std::pair(view.data(), view.size()); };
    std::pmr::map<std::pair<const Byte*, std::size_t>, const Byte*> copies(memory);

    std::size_t size = 1;  // So that an empty value has an address too.
    for (const std::string_view view : views) {
        if (view.size() <= longest_repeated || copies.try_emplace(identity(view)).second) size += view.size();
    }
    auto bytes = std::allocate_shared<Buffer<Byte>>(std::pmr::polymorphic_allocator<>(memory), size, memory);
    char* end = bytes->data();
    for (std::string_view& view : views) {
        const char* own = nullptr;
        const char*& copy = view.size() <= longest_repeated ? own : copies[identity(view)];
        if (copy == nullptr) copy = std::exchange(end, std::copy(view.begin(), view.end(), end));
        view = {copy, view.size()};
    }
    return bytes;
}

using TextViews = std::vector<std::string_view>;

/// The same for the views in each of `lists`.
template <class List>
OwnedText own_listed_text(Buffer<List>& lists) {
    Buffer<typename List::value_type> views(lists.memory());
    for (const List& list : lists) {
        for (const std::string_view view : list) views.push_back(view);
    }
    OwnedText bytes = own_text(views);
    std::size_t next = 0;
    for (List& list : lists) {
        for (std::string_view& view : list) view = views[next++];
    }
    return bytes;
}

/// Strings made from views when first asked for, safely from any thread.
template <class T>
class StringsOnDemand {
public:
    StringsOnDemand() = default;
    StringsOnDemand(StringsOnDemand&& other) noexcept : strings_(other.strings_.exchange(nullptr)) {}
    StringsOnDemand& operator=(StringsOnDemand&& other) noexcept {
        delete strings_.exchange(other.strings_.exchange(nullptr));
        return *this;
    }
    ~StringsOnDemand() { delete strings_.load(); }

    [[nodiscard]] std::span<const T> of(const Buffer<std::string_view>& views) const {
        if (strings_.load() == nullptr) {
            auto* made = new std::vector<T>(views.begin(), views.end());
            std::vector<T>* none = nullptr;
            if (!strings_.compare_exchange_strong(none, made)) delete made;
        }
        return *strings_.load();
    }

    /// The strings made so far: all of them, or none.
    [[nodiscard]] std::span<T> made() {
        std::vector<T>* strings = strings_.load();
        return strings != nullptr ? std::span<T>(*strings) : std::span<T>();
    }

private:
    mutable std::atomic<std::vector<T>*> strings_{nullptr};
};

}  // namespace mullion::detail
