# hostward sim load examples/fleet.yaml
nodeGroups:
  - name: licensed
    size: 2
    maintenancePolicy: RESTART_IN_PLACE
    maintenanceWindow: { startTime: '04:00' }

vms:
  # Compute Engine, by default in the project demo and the zone us-central1-a.
  - name: web
    machineType: n2-standard-4
    labels: { tier: web }
    hostErrorTimeout: 90s
  - name: api
    count: 3
    machineType: c3-standard-4
    zone: us-central1-b
    labels: { tier: web }
  - name: trainer
    machineType: a2-highgpu-1g
    labels: { team: ml }
  - name: worker
    machineType: e2-standard-2
    scheduling: { provisioningModel: SPOT }
  - name: store
    machineType: z3-highmem-88-highlssd
  - name: ledger
    machineType: n2-standard-8
    onHostMaintenance: TERMINATE
    scheduling:
      nodeAffinities:
        - { key: compute.googleapis.com/node-group-name, operator: IN, values: [licensed] }

  # Yandex Cloud, by default in the folder demo and the zone ru-central1-a.
  - name: db
    platformId: standard-v3
    maintenancePolicy: RESTART
    maintenanceGracePeriod: 60s
  - name: inference
    platformId: gpu-standard-v3
    labels: { team: ml }
  - name: batch
    platformId: standard-v3
    schedulingPolicy: { preemptible: true }
