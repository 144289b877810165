---
kind: Service
metadata:
  name: web
...
---
kind: Deployment
metadata:
  name: web
spec:
  containers:
    - { name: app, ports: [80, 443] }
