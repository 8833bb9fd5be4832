#include "addressing.h"

span without_number(span target)
{
    const bool any_number =
        target.length > 2 && memcmp(target.start + target.length - 2, "&*", 2) == 0;
    return (span){target.start, any_number ? target.length - 2 : target.length};
}

bool name_reaches(const entities *all, const thing *from, span target, const thing *to)
{
    if (!to->is_numbered) {
        return name_matches(to->name, target);
    }
    if (!name_matches(to->name, without_number(target))) {
        return false;
    }
    if (target.length > 0 && target.start[target.length - 1] == '*') {
        return true;
    }
    return from && from->maker == to->maker
               ? from->copy == to->copy
               : to->copy == 0 && all->things.items[to->maker].manners & KEEPS_MEMBERS;
}
