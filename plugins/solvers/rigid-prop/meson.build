rigid_wide_sources = files(
  'broad/predict.c',
  'broad/search.c',
  'collide/watch.c',
  'solve/bodies.c',
  'solve/keep.c',
  'solve/prepare.c',
  'solve/sweeps.c',
)
rigid_sources = rigid_wide_sources + files(
  'broad/fat_bounds.c',
  'broad/prop_tree.c',
  'collide/advance.c',
  'collide/boxes.c',
  'collide/candidates.c',
  'collide/continuous.c',
  'collide/convex.c',
  'collide/fence.c',
  'collide/ghosts.c',
  'collide/manifolds.c',
  'collide/merge.c',
  'collide/narrow.c',
  'collide/parts.c',
  'collide/patch.c',
  'collide/probes.c',
  'collide/recycle.c',
  'collide/reduce.c',
  'collide/round.c',
  'collide/seams.c',
  'edit.c',
  'inertia.c',
  'jobs.c',
  'plugin.c',
  'sleep.c',
  'solve/effort.c',
  'solve/energy.c',
  'solve/plan.c',
  'solve/solve.c',
  'state/read.c',
  'state/state.c',
  'state/write.c',
  'step.c',
  'store/contacts.c',
  'store/pairs.c',
  'store/shapes.c',
  'store/store.c',
  'touches.c',
)

rigid_dependencies = [maths]
if has_avx2
  rigid_dependencies += declare_dependency(
    link_with: static_library(
      'rigid_avx2',
      rigid_wide_sources,
      c_args: plugin_arguments + avx2_arguments,
      dependencies: common,
      gnu_symbol_visibility: 'hidden',
      pic: true,
    ),
  )
endif

plugins += {'rigid-prop': {'sources': rigid_sources, 'dependencies': rigid_dependencies}}
