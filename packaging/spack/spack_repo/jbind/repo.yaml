repo:
  namespace: jbind
  api: v2.0
