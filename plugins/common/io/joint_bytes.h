/* A joint's definition in a snapshot. What is free or not driven takes no room. */
#ifndef COMMON_IO_JOINT_BYTES_H
#define COMMON_IO_JOINT_BYTES_H

#include <tenon/joint.h>

#include "transfer.h"

/* The numbers that it reads are as they were stored, and need checking. */
void transfer_joint(transfer *way, tn_joint *joint);

#endif
