apiVersion: v1
kind: Namespace
metadata:
  name: fixvenue
  labels: {pod-security.kubernetes.io/enforce: restricted}
