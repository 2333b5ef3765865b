import styles from './Chart.module.css'

export default function Chart({ value }: { value: number }) {
  return <div role="meter" aria-valuenow={value} className={styles.bar} style={{ width: 20 * value }} />
}
