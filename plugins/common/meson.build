# By layers, each of which uses only those before it.
common_sources = files(
  'base/array.c',
  'base/hash.c',
  'base/intern.c',
  'base/mover_instance.c',
  'math/carve.c',
  'math/convex_hull.c',
  'math/planes.c',
  'math/triangulate.c',
  'math/wrap.c',
  'io/bytes.c',
  'io/copies.c',
  'io/joint_bytes.c',
  'io/number.c',
  'io/obj.c',
  'io/phy.c',
  'io/text.c',
  'io/tokenizer.c',
  'spatial/field.c',
  'spatial/moving_tree.c',
  'spatial/tree.c',
  'shape/bounds.c',
  'shape/checks.c',
  'shape/collider.c',
  'shape/distance.c',
  'shape/facets.c',
  'shape/mass.c',
  'shape/overlap.c',
  'shape/parts.c',
  'shape/polytope.c',
  'shape/ray.c',
  'shape/segment_triangle.c',
  'shape/solid.c',
  'shape/stored.c',
  'shape/wireframe.c',
  'collision/body_move.c',
  'collision/contact.c',
  'collision/cylinder_query.c',
  'collision/gap.c',
  'collision/obstacle.c',
  'collision/placed_world.c',
  'collision/planes.c',
  'collision/shape_query.c',
  'collision/sweep.c',
  'collision/sweep_round.c',
  'level/brushes.c',
  'level/builder.c',
  'level/contacts.c',
  'level/fields.c',
  'level/identity.c',
  'level/listing.c',
  'level/material.c',
  'level/meshes.c',
  'level/track_surface.c',
)

common_kernels = files('collision/sweep_planes.c', 'level/contents.c', 'level/trace.c')
common_avx2 = []
if has_avx2
  common_avx2 = static_library(
    'common_avx2',
    common_kernels,
    c_args: plugin_arguments + avx2_arguments,
    include_directories: '..',
    dependencies: abi,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  )
endif

common_library = static_library(
  'common',
  common_sources + common_kernels,
  link_whole: common_avx2,
  c_args: plugin_arguments,
  include_directories: '..',
  dependencies: abi,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

# Included as "common/LAYER/NAME.h".
common = declare_dependency(
  include_directories: '..',
  link_with: common_library,
  dependencies: abi,
)
