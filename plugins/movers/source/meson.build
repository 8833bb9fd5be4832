plugins += {
  'source': {'sources': files('move.c', 'plugin.c', 'restraints.c', 'settings.c', 'surroundings.c', 'velocity.c')},
}
