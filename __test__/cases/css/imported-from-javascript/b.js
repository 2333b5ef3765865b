import './b.css'
