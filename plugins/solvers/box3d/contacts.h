/* Box3D's contacts, told to the adapter. */
#ifndef BOX3D_CONTACTS_H
#define BOX3D_CONTACTS_H

#include "shapes.h"

void offer_contact(struct adapter *adapter, uint32_t a, uint32_t b, const b3ContactData *contact);
void report_force(struct adapter *adapter, const b3ContactData *contact);

#endif
