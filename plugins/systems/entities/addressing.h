/* Which things a name in a connection reaches. Source gives a template's member the number of its
 * copy, as in "gate&0001", if one of the members names it. Those then mean their own copy, and from
 * elsewhere only a pattern such as "gate*" or "gate&*" matches. */
#ifndef ENTITIES_ADDRESSING_H
#define ENTITIES_ADDRESSING_H

#include "connection.h"
#include "entities.h"

/* The pattern that a thing's name in the file has to match. */
span without_number(span target);

/* `from` is the thing that has the connection in the file, or NULL for one made later. */
bool name_reaches(const entities *all, const thing *from, span target, const thing *to);

#endif
