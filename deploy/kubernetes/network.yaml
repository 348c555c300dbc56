# To admit members from outside, make this a LoadBalancer with externalTrafficPolicy: Local. Without that policy the
# venue sees nodes' addresses in place of members', and `allow` and the limits for each address go wrong.
apiVersion: v1
kind: Service
metadata: {name: fix}
spec:
  selector: {app.kubernetes.io/name: fixvenue, app.kubernetes.io/component: gateway}
  ports: [{name: fix, port: 9878, targetPort: fix}]
---
apiVersion: v1
kind: Service
metadata: {name: admin}
spec:
  publishNotReadyAddresses: true # the console is needed most when no gateway is ready
  selector: {app.kubernetes.io/name: fixvenue, app.kubernetes.io/component: gateway}
  ports: [{name: admin, port: 9879, targetPort: admin}]
---
# /metrics needs no token and names the sessions, so the admin port is open only to namespaces with the label below.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: fixvenue}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: fixvenue}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 9878}]
    - ports: [{port: 9879}]
      from:
        - namespaceSelector:
            matchLabels: {fixvenue-admin: "true"}
