// A settings page of MUI widgets. window.state holds what the app itself believes.
import {
  Accordion, AccordionDetails, AccordionSummary, Alert, Autocomplete, Button, Checkbox, Chip, Dialog, DialogActions,
  DialogContent, DialogTitle, FormControlLabel, IconButton, Link, MenuItem, Pagination, Radio, RadioGroup, Rating,
  Slider, Snackbar, Stack, Switch, Tab, Tabs, TextField, ToggleButton, ToggleButtonGroup, Tooltip,
} from "@mui/material";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const films = Array.from({ length: 100 }, (_, i) => `Film ${String(i).padStart(3, "0")}`);

function Settings() {
  const [state, setState] = useState({
    email: "", country: "", film: null, seen: ["Film 001"], newsletter: false, dark: false, plan: "free", volume: 30, align: "left",
    tab: 0, dialog: false, toast: false, deleted: false,
  });
  window.state = state;
  const set = (changes) => setState((old) => ({ ...old, ...changes }));
  const typed = (key) => ({ value: state[key], onChange: (event) => set({ [key]: event.target.value }) });
  const chosen = (key) => ({ value: state[key], onChange: (_, value) => set({ [key]: value }) });
  const ticked = (key) => ({ checked: state[key], onChange: (_, value) => set({ [key]: value }) });
  const badEmail = state.email !== "" && !state.email.includes("@");
  return (
    <Stack spacing={2} sx={{ maxWidth: 600, margin: "auto" }}>
      <h1>Settings</h1>
      <Tabs {...chosen("tab")}><Tab label="Account" /><Tab label="Billing" /><Tab label="Team" disabled /></Tabs>
      <TextField label="Email" required error={badEmail} helperText={badEmail && "Not an email address"} {...typed("email")} />
      <TextField label="Biography" multiline />
      <TextField label="Country" select {...typed("country")}>
        {["Norway", "Sweden", "Denmark"].map((name) => <MenuItem key={name} value={name.toLowerCase()}>{name}</MenuItem>)}
      </TextField>
      <Autocomplete options={films} renderInput={(params) => <TextField {...params} label="Film" />} {...chosen("film")} />
      <Autocomplete multiple filterSelectedOptions options={films} renderInput={(params) => <TextField {...params} label="Seen" />} {...chosen("seen")} />
      <FormControlLabel label="Newsletter" control={<Checkbox {...ticked("newsletter")} />} />
      <FormControlLabel label="Dark mode" control={<Switch {...ticked("dark")} />} />
      <RadioGroup row aria-label="Plan" {...chosen("plan")}>
        <FormControlLabel label="Free" value="free" control={<Radio />} />
        <FormControlLabel label="Pro" value="pro" control={<Radio />} />
      </RadioGroup>
      <Slider aria-label="Volume" {...chosen("volume")} />
      <Rating name="stars" defaultValue={2} />
      <ToggleButtonGroup exclusive aria-label="Alignment" {...chosen("align")}>
        <ToggleButton value="left">Left</ToggleButton>
        <ToggleButton value="right">Right</ToggleButton>
      </ToggleButtonGroup>
      <Stack direction="row" spacing={1}>
        <Button variant="contained" onClick={() => set({ toast: true })}>Save</Button>
        <Button onClick={() => set({ dialog: true })}>Delete account</Button>
        <Tooltip title="Get help"><IconButton>?</IconButton></Tooltip>
        <Chip label="Beta" onClick={() => {}} />
        <Link href="#terms">Terms</Link>
      </Stack>
      <Accordion><AccordionSummary>Advanced</AccordionSummary><AccordionDetails>Nothing to tune</AccordionDetails></Accordion>
      <Pagination count={5} />
      <Dialog open={state.dialog} onClose={() => set({ dialog: false })}>
        <DialogTitle>Delete account?</DialogTitle>
        <DialogContent>All your data will be lost.</DialogContent>
        <DialogActions>
          <Button onClick={() => set({ dialog: false })}>Cancel</Button>
          <Button onClick={() => set({ dialog: false, deleted: true })}>Delete</Button>
        </DialogActions>
      </Dialog>
      <Snackbar open={state.toast}><Alert onClose={() => set({ toast: false })}>Settings saved</Alert></Snackbar>
    </Stack>
  );
}

createRoot(document.getElementById("root")).render(<Settings />);
