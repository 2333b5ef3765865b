// platform: browser
// Nested export conditions; async functions, object spread and proxies (immer).
import { configureStore, createSlice, createAsyncThunk, createSelector, createEntityAdapter } from '@reduxjs/toolkit'

const adapter = createEntityAdapter({ sortComparer: (a, b) => b.score - a.score })
const load = createAsyncThunk('load', async (id, { rejectWithValue }) =>
  id ? { id, score: id * 10 } : rejectWithValue('no id'),
)
const slice = createSlice({
  name: 'scores',
  initialState: adapter.getInitialState({ errors: [] }),
  reducers: {
    bump(state, { payload }) {
      state.entities[payload].score++
    },
  },
  extraReducers: on =>
    on
      .addCase(load.fulfilled, adapter.addOne)
      .addCase(load.rejected, (state, { payload }) => void state.errors.push(payload)),
})
const store = configureStore({ reducer: slice.reducer })
const best = createSelector(adapter.getSelectors().selectAll, all => all[0])
Promise.all([1, 0, 2].map(id => store.dispatch(load(id)))).then(() => {
  store.dispatch(slice.actions.bump(2))
  console.log(JSON.stringify([store.getState(), best(store.getState())]))
})
