common_sources = files(
  'array.c',
  'body_move.c',
  'bytes.c',
  'carve.c',
  'collision/contact.c',
  'collision/gap.c',
  'collision/obstacle.c',
  'collision/planes.c',
  'collision/sweep.c',
  'collision/sweep_round.c',
  'copies.c',
  'hash.c',
  'intern.c',
  'level/brushes.c',
  'level/builder.c',
  'level/contacts.c',
  'level/listing.c',
  'level/material.c',
  'level/meshes.c',
  'planes.c',
  'polytope.c',
  'shape/bounds.c',
  'shape/checks.c',
  'shape/collider.c',
  'shape/cylinder_query.c',
  'shape/distance.c',
  'shape/mass.c',
  'shape/overlap.c',
  'shape/parts.c',
  'shape/polytope.c',
  'shape/query.c',
  'shape/segment_triangle.c',
  'shape/solid.c',
  'shape/stored.c',
  'shape/wireframe.c',
  'tree.c',
  'wrap.c',
  'mover_instance.c',
  'moving_tree.c',
  'number.c',
  'obj.c',
  'text.c',
  'tokenizer.c',
  'track_surface.c',
  'triangulate.c',
)

common_kernels = files('collision/sweep_planes.c', 'level/contents.c', 'level/trace.c')
common_avx2 = []
if has_avx2
  common_avx2 = static_library(
    'common_avx2',
    common_kernels,
    c_args: plugin_arguments + avx2_arguments,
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
  dependencies: abi,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

# Included as "common/NAME.h".
common = declare_dependency(
  include_directories: '..',
  link_with: common_library,
  dependencies: abi,
)
