# Two gateways and two engines, on a Kafka and an etcd that you already run. docs/deployment.md lists the Secrets.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: fixvenue
resources: [namespace.yaml, gateway.yaml, engine.yaml, network.yaml]
images:
  - {name: fixvenue, newName: registry.example/fixvenue, newTag: v0.0.0}
# The map's name has a hash of the file, so a change to it is a rolling restart.
configMapGenerator:
  - {name: venue, files: [venue.yaml]}
