#include "rigs.h"

static const char *place(double along, bool hangs)
{
    return text_of("%g m 0 %g m", hangs ? 0 : along, hangs ? -along : 0);
}

const char *chain_text(int links, double load, bool hangs, const char *kind)
{
    const char *shared = text_of("kind = %s\naxis = 0 1 0\n", kind);
    return text_of("[body link]\ncapsule = 0.03 m 0.19 m\nrotation = 0 %d 0\nmass = 1\n"
                   "count = %d 1 %d\nspacing = 0.25 m 0 -0.25 m\nposition = %s\n"
                   "[body ball]\nsphere = 0.3 m\nmass = %g\nmask = 0\nposition = %s\n"
                   "[joint top]\n%sb = link.0\nanchor = 0 0 0\n"
                   "[joint link]\n%sa = link.0\nb = link.1\ncount = %d 1 1\nanchor = %s\n"
                   "[joint end]\n%sa = link.%d\nb = ball\nanchor = %s\n",
                   hangs ? 0 : 90, hangs ? 1 : links, hangs ? links : 1,
                   place(LINK_LENGTH / 2, hangs), load, place(links * LINK_LENGTH + 0.3, hangs),
                   shared, shared, links - 1, place(LINK_LENGTH, hangs), shared, links - 1,
                   place(links * LINK_LENGTH, hangs));
}

const tn_joints *joints_of(const stage *on)
{
    return tn_sim_table(on->sim->sim, TN_JOINTS);
}

tn_joint_state joint_named(const stage *on, const char *name)
{
    const tn_joints *joints = joints_of(on);
    const tn_joint_state state = tn_joint_read(joints, joints->find(joints, name));
    assert_int_not_equal(state.id, TN_ID_NONE);
    return state;
}

joint_gaps gaps_of(const stage *on)
{
    const tn_joints *joints = joints_of(on);
    joint_gaps gaps = {0};
    for (tn_id id = TN_ID_NONE; (id = joints->next(joints, id));) {
        const tn_joint joint = tn_joint_definition(joints, id);
        const tn_joint_state state = tn_joint_read(joints, id);
        double squared = 0;
        for (uint32_t i = 0; i <= TN_JOINT_DISTANCE; i += i == TN_JOINT_Z ? 4 : 1) {
            const float at = state.positions[i];
            const double off = at - tn_clamp(at, joint.limits[i].least, joint.limits[i].most);
            squared += isfinite(at) ? off * off : INFINITY;
        }
        const double gap = sqrt(squared) / on->sim->host->metre;
        gaps = (joint_gaps){gaps.sum + gap, fmax(gap, gaps.most), gaps.count + 1};
    }
    return gaps;
}

double energy_in(const stage *on)
{
    const double metre = on->sim->host->metre;
    double energy = 0, mass = 0;
    for (tn_id id = TN_ID_NONE; (id = on->bodies->next(on->bodies, id));) {
        const tn_body body = tn_body_definition(on->bodies, id);
        if (body.kind == TN_BODY_DYNAMIC) {
            const tn_vec3 w = tn_unrotate(body.pose.rotation, body.spin), d = body.inertia;
            const tn_vec3 centre = tn_pose_apply(body.pose, body.centre);
            energy += body.mass * (tn_dot(body.velocity, body.velocity) / 2.0 -
                                   tn_dot(on->bodies->gravity(on->bodies), centre)) +
                      (d.x * w.x * w.x + d.y * w.y * w.y + d.z * w.z * w.z) / 2.0;
            mass += body.mass;
        }
    }
    return energy / mass / metre / metre;
}

joint_gaps gaps_over_run(stage *on)
{
    joint_gaps all = {0};
    for (uint64_t tick = 0; tick < tn_sim_planned_ticks(on->sim->sim); tick++) {
        sim_tick(on->sim, 1);
        const joint_gaps now = gaps_of(on);
        all = (joint_gaps){all.sum + now.sum, fmax(now.most, all.most), all.count + now.count};
    }
    return all;
}
