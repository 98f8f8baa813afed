apiVersion: apps/v1
kind: Deployment
metadata:
  name: postern-server
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: server }
  template:
    metadata:
      labels: { app.kubernetes.io/component: server }
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/component: server }
      containers:
        - name: postern
          args: [server]
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { memory: 512Mi }
          lifecycle:
            # Requests still arrive until the Service has dropped the pod.
            preStop:
              exec:
                command: [sleep, "5"]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: postern-server
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/component: server }
---
apiVersion: v1
kind: Service
metadata:
  name: postern
spec:
  selector: { app.kubernetes.io/component: server }
  ports:
    - name: http
      port: 80
      targetPort: http
