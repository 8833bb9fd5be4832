plugins += {
  'walk': {'sources': files('describe.c', 'jump.c', 'plugin.c', 'state.c', 'text_map.c')},
}
