// platform: browser
// Very large ES modules full of classes, imported as a namespace, and a subpath pattern export.
import * as THREE from 'three'
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js'

const fixed = vector => [...vector].map(n => n.toFixed(4)).join(' ')
const mesh = new THREE.Mesh(
  new THREE.TorusKnotGeometry(2, 0.6, 32, 8),
  new THREE.MeshStandardMaterial({ color: 'tomato' }),
)
mesh.rotation.set(0.3, 0.5, 0.1)
new THREE.Scene().add(mesh).updateMatrixWorld()
const hits = new THREE.Raycaster(new THREE.Vector3(1.5, 0.5, 10), new THREE.Vector3(0, 0, -1)).intersectObject(mesh)
console.log(
  hits.map(hit => fixed(hit.point)),
  fixed(new THREE.Box3().setFromObject(mesh).max),
  mesh.material.color.getHexString(),
)
const copy = new THREE.ObjectLoader().parse(mesh.toJSON())
console.log(copy.geometry.type, mergeVertices(copy.geometry).attributes.position.count, fixed(copy.quaternion))
