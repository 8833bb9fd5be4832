test_programs += {
  'systems/ragdoll-motion': {'sources': files('motion.c'), 'dependencies': [yard]},
  'systems/ragdoll-calls': {'sources': files('calls.c'), 'dependencies': [tenon_record, build_facts], 'depends': [tenon_command]},
}
