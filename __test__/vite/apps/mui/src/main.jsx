import styled from '@emotion/styled'
import { Button, SvgIcon, ThemeProvider, createTheme } from '@mui/material'
import TextField from '@mui/material/TextField'
import { useEffect } from 'react'
import { createRoot } from 'react-dom/client'

const theme = createTheme({ palette: { primary: { main: '#010203' } } })
const Label = styled.p(({ theme }) => ({ color: theme.palette.primary.main }))

function App() {
  useEffect(() => {
    window.result = [
      getComputedStyle(document.querySelector('p')).color,
      document.querySelectorAll('button svg').length,
    ]
  })
  return (
    <ThemeProvider theme={theme}>
      <Label>label</Label>
      <TextField />
      <Button startIcon={<SvgIcon />}>Delete</Button>
    </ThemeProvider>
  )
}

createRoot(document.getElementById('app')).render(<App />)
