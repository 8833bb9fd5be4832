/* A joint's definition in a snapshot. What is free or not driven takes no room. */
#ifndef COMMON_IO_JOINT_BYTES_H
#define COMMON_IO_JOINT_BYTES_H

#include <tenon/joint.h>

#include "transfer.h"

void write_joint(const tn_sink *sink, const tn_joint *joint);

/* Its numbers are as they were stored, and need checking. */
tn_joint read_joint(byte_reader *reader);

/* Either of those. */
void transfer_joint(transfer *way, tn_joint *joint);

#endif
