// Generates the suites of the Jest preset's benchmark.
'use strict'

const TEST_FILE_COUNT = 50

const PACKAGES = {
  '@emotion/react': '11.14.0',
  '@emotion/styled': '11.14.1',
  '@mui/icons-material': '9.6.0',
  '@mui/material': '9.6.0',
  '@swc/core': '1.16.32',
  '@swc/jest': '0.2.39',
  '@testing-library/dom': '10.4.2',
  '@testing-library/jest-dom': '8.0.0',
  '@testing-library/react': '16.3.3',
  antd: '6.7.5',
  'date-fns': '4.4.0',
  jest: '30.5.2',
  'jest-environment-jsdom': '30.5.2',
  react: '19.3.1',
  'react-dom': '19.3.1',
}

/** Each page uses one of these groups of components, so that the suite uses much more of the library than one file. */
const MUI_WIDGETS = [
  ['Card, CardContent', '<Card><CardContent>{label}</CardContent></Card>'],
  ['List, ListItem, ListItemText', '<List><ListItem><ListItemText primary={label} /></ListItem></List>'],
  [
    'Table, TableBody, TableCell, TableRow',
    '<Table><TableBody><TableRow><TableCell>{label}</TableCell></TableRow></TableBody></Table>',
  ],
  ['Alert, AlertTitle', '<Alert><AlertTitle>{label}</AlertTitle></Alert>'],
  ['TextField', '<TextField helperText={label} />'],
  ['Checkbox, FormControlLabel', '<FormControlLabel control={<Checkbox />} label={label} />'],
  ['Accordion, AccordionSummary', '<Accordion><AccordionSummary>{label}</AccordionSummary></Accordion>'],
  ['AppBar, Toolbar', '<AppBar><Toolbar>{label}</Toolbar></AppBar>'],
  ['Avatar, Chip', '<Chip avatar={<Avatar />} label={label} />'],
  ['Tab, Tabs', '<Tabs value={0}><Tab label={label} /></Tabs>'],
]

/** Icons are imported by path, as Material UI recommends. Their barrel would make the baseline several times slower. */
const ICONS = ['Add', 'Check', 'Edit', 'Save', 'Send']

/** @type {(index: number, imports: string, markup: string) => string} */
const generatePage = (index, imports, markup) => `import { useState } from 'react'
import { addDays, format } from 'date-fns'
${imports}

export function Page${index}({ start }: { start: Date }) {
  const [dayCount, setDayCount] = useState(0)
  const label = format(addDays(start, dayCount), 'd MMMM')
  return (
    ${markup}
  )
}
`

/** @param {number} index */
function generateMuiPage(index) {
  const [names, element] = MUI_WIDGETS[index % MUI_WIDGETS.length]
  const imports = `import { Button, Stack, Typography, ${names} } from '@mui/material'
import Icon from '@mui/icons-material/${ICONS[index % ICONS.length]}'`
  return generatePage(
    index,
    imports,
    `<Stack spacing={2}>
      <Typography variant="h1">Page ${index}</Typography>
      ${element}
      <Button startIcon={<Icon />} onClick={() => setDayCount(dayCount + 1)}>Next day</Button>
    </Stack>`,
  )
}

/** @param {number} index */
const generatePageTest = index => `import { fireEvent, render, screen } from '@testing-library/react'
import { Page${index} } from './Page${index}'

test('shows the start date', () => {
  render(<Page${index} start={new Date(2020, 0, 1)} />)
  expect(screen.getByText('1 January')).toBeInTheDocument()
})

test('advances by a day', () => {
  render(<Page${index} start={new Date(2020, 0, 31)} />)
  fireEvent.click(screen.getByText('Next day'))
  expect(screen.getByText('1 February')).toBeInTheDocument()
})
`

const ANTD_WIDGETS = [
  ['Card', '<Card>{label}</Card>'],
  ['Alert', '<Alert title={label} />'],
  ['Tag', '<Tag>{label}</Tag>'],
  ['Checkbox', '<Checkbox>{label}</Checkbox>'],
  ['Collapse', '<Collapse items={[{ key: 0, label }]} />'],
  ['Breadcrumb', '<Breadcrumb items={[{ title: label }]} />'],
  ['Input', '<Input suffix={label} />'],
  ['Radio', '<Radio>{label}</Radio>'],
  ['Select', '<Select placeholder={label} />'],
  ['Statistic', '<Statistic title={label} value={1} />'],
]

/** @param {number} index */
function generateAntdPage(index) {
  const [names, element] = ANTD_WIDGETS[index % ANTD_WIDGETS.length]
  return generatePage(
    index,
    `import { Button, Flex, ${names} } from 'antd'`,
    `<Flex vertical>
      ${element}
      <Button onClick={() => setDayCount(dayCount + 1)}>Next day</Button>
    </Flex>`,
  )
}

/**
 * @param {(index: number) => [name: string, text: string][]} generateFiles
 * @param {object} config
 */
const createSuite = (generateFiles, config) => ({
  config,
  generateFiles: () => Array.from({ length: TEST_FILE_COUNT }).flatMap((_, index) => generateFiles(index)),
})

/** @param {(index: number) => string} generateSource */
const createReactSuite = generateSource =>
  createSuite(
    index => [
      [`Page${index}.tsx`, generateSource(index)],
      [`Page${index}.test.tsx`, generatePageTest(index)],
    ],
    { testEnvironment: 'jsdom', setupFilesAfterEnv: ['@testing-library/jest-dom'] },
  )

const SUITES = {
  mui: createReactSuite(generateMuiPage),
  antd: createReactSuite(generateAntdPage),
  plain: createSuite(
    index => [
      [`add${index}.ts`, `export const add = (value: number): number => value + ${index}\n`],
      [
        `add${index}.test.ts`,
        `import { add } from './add${index}'\ntest('adds', () => expect(add(0)).toBe(${index}))\n`,
      ],
    ],
    {},
  ),
}

module.exports = { PACKAGES, SUITES }
