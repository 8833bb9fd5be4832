test_programs += {
  'systems/ragdoll-motion': {'sources': files('motion.c')},
  'systems/ragdoll-calls': {'sources': files('calls.c'), 'dependencies': [tenon_record, build_facts], 'depends': [tenon_command]},
}
