apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: postern
resources:
  - server.yaml
  - worker.yaml
patches:
  - path: pod.yaml
    target:
      kind: Deployment
labels:
  - pairs:
      app.kubernetes.io/name: postern
    includeSelectors: true
images:
  - name: postern
    newName: registry.example.com/postern
    newTag: 0.1.0
configMapGenerator:
  - name: postern
    literals:
      - POSTERN_PUBLIC_URL=https://postern.example.com
      - POSTERN_LOG_FORMAT=json
