plugins += {
  'source': {'sources': files('duck.c', 'ground.c', 'move.c', 'plugin.c', 'restraints.c', 'settings.c', 'velocity.c')},
}
